#include <fmt/core.h>

#include <wave64/models/amdgpu/register_names.h>

namespace wave64::amdgpu {
namespace {

struct storage_name {
  u32 index;
  const char* name;
  const char* asics = nullptr;  ///< Null if the register is the same on all
};

constexpr storage_name storage_names[] = {
#include <wave64/models/amdgpu/register_names.def>
};

}  // namespace

std::string get_register_name(const block_context& context, u32 index) {
  if (const register_definition* const definition = context.registers.find_definition(index)) return definition->name;
  for (const storage_name& entry : std::ranges::equal_range(storage_names, index, {}, &storage_name::index)) {
    if (entry.asics == nullptr || std::string_view(entry.asics).find(context.card.device.asic.name) != std::string::npos)
      return entry.name;
  }
  return fmt::format("{:#x}", index);
}

}  // namespace wave64::amdgpu
