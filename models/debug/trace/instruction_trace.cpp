#include <ostream>
#include <utility>

#include <fmt/core.h>

#include <wave64/models/debug/instruction_trace.h>
#include <wave64/models/debug/register_names.h>
#include <wave64/models/execution/code_cache.h>
#include <wave64/models/isa/disassembler.h>

namespace wave64 {
namespace {

std::string format_lane_columns(const vector_write& write) {
  std::string text;
  for (unsigned lane = 0; lane < wave_size && write.lanes >> lane != 0; ++lane) {
    if (has_lane(write.lanes, lane)) {
      text += fmt::format(" {:08x}", (*write.values)[lane]);
    } else {
      text += " --------";
    }
  }
  return text;
}

std::string format_memory_write(const memory_write& write) {
  constexpr std::array<std::string_view, 3> spaces{"global", "lds", "scratch"};
  std::string text =
      fmt::format("lane {} {}[{:#x}] =", write.lane, spaces.at(static_cast<std::size_t>(write.space)), write.address);
  for (unsigned n = 0; 4 * n < write.size; ++n)
    text += fmt::format(" {:0{}x}", write.dwords.at(n), 2 * std::min(write.size, 4U));
  return text;
}

}  // namespace

bool instruction_trace::wants(const observed_wave& wave) {
  if (filter_.wave.value_or(wave.number) != wave.number) return false;
  if (filter_.workgroup.value_or(wave.workgroup_id) != wave.workgroup_id) return false;
  if (std::exchange(kernel_dispatch_id_, wave.dispatch) != wave.dispatch)
    kernel_name_ = get_kernel_name_(wave.launch.descriptor_address);
  return !filter_.kernel || filter_.kernel(kernel_name_);
}

void instruction_trace::executed(const observed_wave& wave, const executed_instruction& instruction) {
  if (std::exchange(logged_dispatch_id_, wave.dispatch) != wave.dispatch) out_ << "kernel " << kernel_name_ << '\n';
  const isa::target t = wave.code.get_options().machine;
  const auto [x, y, z] = wave.workgroup_id;
  const std::string prefix = fmt::format("wave {},{},{}/{} ", x, y, z, wave.number);
  const u64 entry = wave.launch.descriptor_address + static_cast<u64>(wave.launch.descriptor.entry_offset);
  std::string text = fmt::format("{}{:+#07x} {}\n", prefix, static_cast<i64>(instruction.pc - entry),
                                 isa::disassemble(t, instruction.decoded->words).text);
  for (const scalar_write& write : instruction.scalars) {
    const bool is_mode = write.number == scalar_write::mode;
    text +=
        fmt::format("{}  {} = {:08x}\n", prefix,
                    is_mode ? "mode" : format_register_name(t, isa::operand_kind::scalar, write.number), write.value);
  }
  for (const vector_write& write : instruction.vectors)
    text +=
        fmt::format("{}  {}{} ={}\n", prefix, write.accumulator ? 'a' : 'v', write.number, format_lane_columns(write));
  for (const memory_write& write : instruction.memory)
    text += fmt::format("{}  {}\n", prefix, format_memory_write(write));
  out_ << text;
}

}  // namespace wave64
