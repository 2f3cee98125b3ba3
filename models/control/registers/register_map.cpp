#include <fmt/core.h>

#include <wave64/models/control/registers/register_map.h>

namespace wave64 {
namespace {

constexpr register_info register_table[] = {
#define WAVE64_REGISTER(name, offset, bits, access, description) \
  {#name, offset, bits, register_access::access, false, description},
#define WAVE64_QUEUE_REGISTER(name, offset, bits, access, description) \
  {#name, offset, bits, register_access::access, true, description},
#include <wave64/models/control/registers.def>
};

/// Maps each dword of the common block and of a queue block to its register. An overlap is a compile error.
constexpr auto registers_by_dword = [] {
  std::array<std::array<const register_info*, WAVE64_QUEUE_BLOCK_BYTES / 4>, 2> blocks{};
  for (const register_info& info : register_table) {
    for (unsigned dword = 0; dword < info.bits / 32; ++dword) {
      const register_info*& entry = blocks.at(info.per_queue ? 1 : 0).at(info.offset / 4 + dword);
      if (entry != nullptr) throw "two registers overlap";
      entry = &info;
    }
  }
  return blocks;
}();

}  // namespace

std::span<const register_info> get_registers() { return register_table; }

std::string register_location::format_name() const {
  return info->per_queue ? fmt::format("{}[{}]", info->name, queue) : std::string(info->name);
}

std::optional<register_location> find_register(u64 offset, unsigned queue_count) {
  const bool per_queue = offset >= WAVE64_QUEUE_BLOCKS;
  const u64 block = (per_queue ? offset - WAVE64_QUEUE_BLOCKS : offset) / WAVE64_QUEUE_BLOCK_BYTES;
  if (block >= (per_queue ? queue_count : 1)) return std::nullopt;
  const auto block_offset = static_cast<unsigned>(offset % WAVE64_QUEUE_BLOCK_BYTES);
  const register_info* info = registers_by_dword[per_queue ? 1 : 0][block_offset / 4];
  if (info == nullptr) return std::nullopt;
  return register_location{info, static_cast<unsigned>(block), block_offset - info->offset};
}

}  // namespace wave64
