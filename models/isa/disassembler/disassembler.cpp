#include <fmt/core.h>

#include <wave64/models/isa/disassembler.h>
#include <wave64/models/isa/disassembler/printer.h>

namespace wave64::isa {

disassembly disassemble(target t, array_view<const u32> code) {
  const auto decoded = decode(t, code);
  if (!decoded) return {fmt::format(".long {:#010x}", code[0])};

  printer p(*decoded);
  const encoding format = decoded->definition->format;
  if (is_graphics(*decoded->definition)) {
    print_graphics(p);
  } else if (format < encoding::smem) {
    print_scalar_alu(p);
  } else if (is_vector_alu(format)) {
    print_vector_alu(p);
  } else {
    print_memory(p);
  }
  return {std::move(p.text), decoded->dwords};
}

}  // namespace wave64::isa
