// The dwords of the register BAR. Each is plain storage, unless a block has defined it.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::amdgpu {

// The first dword index of each block whose position is the same on all ASICs.
inline constexpr u32 athub_base = 0xc20;
inline constexpr u32 nbio_base = 0xd20;
inline constexpr u32 osssys_base = 0x10a0;
inline constexpr u32 gc_base = 0x2000;
inline constexpr u32 gc_second_base = 0xa000;

constexpr u32 get_bits(u32 dword, unsigned shift, unsigned bit_count) { return dword >> shift & ((1U << bit_count) - 1); }

struct register_definition {
  std::string name;
  u32 reset_value = 0;
  std::function<u32()> on_read{};       ///< Replaces the stored value
  std::function<void(u32)> on_write{};  ///< Called after the value has been stored
};

class register_space {
public:
  static constexpr u32 register_count = 128 * 1024;

  /// Returns the stored value, which the block may read and change without the callbacks.
  u32& define(u32 index, register_definition definition) {
    values_.at(index) = definition.reset_value;
    definitions_[index] = std::move(definition);
    return values_[index];
  }
  /// Returns null for plain storage.
  const register_definition* find_definition(u32 index) const {
    const auto found = definitions_.find(index);
    return found != definitions_.end() ? &found->second : nullptr;
  }

  /// An index past the BAR reads as 0, and ignores writes.
  u32 read(u32 index) {
    const register_definition* const definition = find_definition(index);
    if (definition != nullptr && definition->on_read) return definition->on_read();
    return index < register_count ? values_[index] : 0;
  }
  void write(u32 index, u32 value) {
    if (index < register_count) values_[index] = value;
    const register_definition* const definition = find_definition(index);
    if (definition != nullptr && definition->on_write) definition->on_write(value);
  }

  void reset() {
    std::ranges::fill(values_, 0);
    for (const auto& [index, definition] : definitions_) values_[index] = definition.reset_value;
  }

private:
  std::vector<u32> values_ = std::vector<u32>(register_count);
  std::unordered_map<u32, register_definition> definitions_;
};

}  // namespace wave64::amdgpu
