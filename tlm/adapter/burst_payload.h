// The payload of every base-protocol transaction that the GPU issues.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include <wave64/tlm/bus_config.h>
#include <wave64/tlm/linear_memory.h>

namespace wave64 {

struct burst_range {
  u64 address = 0;
  u64 size = 0;
};

/// Widens a range to multiples of `alignment`, a power of two.
constexpr burst_range align_range(u64 address, u64 size, u64 alignment) {
  const u64 first = address & ~(alignment - 1);
  return {first, ((address + size - 1) | (alignment - 1)) - first + 1};
}

/// Returns how many bytes at the start of a non-empty range fit in one burst.
constexpr u64 get_first_burst_size(u64 address, u64 size, const bus_config& config) {
  const auto [first, aligned_size] = align_range(address, size, config.min_burst_bytes);
  const u64 max_size = config.max_burst_bytes;
  const u64 burst_size =
      config.aligned_bursts
          ? u64{1} << __builtin_ctzll(first | max_size | u64{1} << (63 - __builtin_clzll(aligned_size)))
          : max_size - (first & (max_size - 1));
  return std::min(size, first + burst_size - address);
}

/// Returns the shortest burst that contains a non-empty range, which must not cross a multiple of `max_burst_bytes`.
constexpr burst_range get_enclosing_burst(u64 address, u64 size, const bus_config& config) {
  const u64 differing_bits = config.aligned_bursts ? address ^ (address + size - 1) : 0;
  const u64 alignment = u64{1} << (63 - __builtin_clzll(differing_bits << 1 | config.min_burst_bytes));
  return align_range(address, size, alignment);
}

constexpr bus_requester get_requester(address_space_id space, access_kind kind) {
  return {space, kind == access_kind::fetch ? transaction_kind::instruction : transaction_kind::data};
}

struct bus_access {
  ::tlm::tlm_command command = ::tlm::TLM_READ_COMMAND;
  u64 address = 0;
  array_view<std::byte> bytes;
  bus_requester requester{};
  const std::byte* enables = nullptr;  ///< One per element of `bytes`
  bool locked = false;                 ///< The read or the write of an atomic

  /// The result has no byte enables.
  bus_access get_slice(u64 offset, u64 size) const {
    return {command, address + offset, bytes.subspan(offset, size), requester, nullptr, locked};
  }
};

/// Owns its data, byte enables and extensions, so that they stay valid for as long as a target holds a reference.
class burst_payload : public ::tlm::tlm_generic_payload {
public:
  burst_payload() { set_extension(&requester_); }
  ~burst_payload() override {
    clear_extension<requester_extension>();
    clear_extension<bus_lock_extension>();
  }

  /// Pads the access to a burst if it has byte enables, or is not aligned to `min_burst_bytes`.
  void prepare(const bus_access& access, const bus_config& config = {}) {
    const u64 size = access.bytes.size();
    const bool is_write = access.command == ::tlm::TLM_WRITE_COMMAND;
    const bool is_padded = access.enables != nullptr || ((access.address | size) & (config.min_burst_bytes - 1)) != 0;
    const bool has_enables = access.enables != nullptr || (is_padded && is_write);
    const burst_range burst =
        is_padded ? get_enclosing_burst(access.address, size, config) : burst_range{access.address, size};
    if (storage_.size() < 2 * burst.size) storage_.resize(2 * burst.size);
    unsigned char* const data = storage_.data();
    unsigned char* const enables = has_enables ? data + burst.size : nullptr;
    offset_ = access.address - burst.address;
    if (has_enables) {
      std::memset(enables, TLM_BYTE_DISABLED, burst.size);
      access.enables != nullptr ? std::memcpy(enables + offset_, access.enables, size)
                                : std::memset(enables + offset_, TLM_BYTE_ENABLED, size);
    }
    if (is_write) copy_data(data + offset_, access.bytes.data(), size);

    const auto length = static_cast<unsigned>(burst.size);
    set_command(access.command);
    set_address(burst.address);
    set_data_ptr(data);
    set_data_length(length);
    set_streaming_width(length);
    set_byte_enable_ptr(enables);
    set_byte_enable_length(has_enables ? length : 0);
    set_dmi_allowed(false);
    set_response_status(::tlm::TLM_INCOMPLETE_RESPONSE);
    static_cast<bus_requester&>(requester_) = access.requester;
    requester_.requester_id = config.requester_id;
    if (is_locked_ != access.locked) set_extension(access.locked ? &lock_ : nullptr);
    is_locked_ = access.locked;
  }

  /// `bytes` must have the size of the access passed to `prepare`.
  void copy_read_data(array_view<std::byte> bytes) const { copy_data(bytes.data(), &storage_[offset_], bytes.size()); }

private:
  /// Inlines the sizes of one lane's access, for which the call to memcpy costs more than the copy.
  static void copy_data(void* to, const void* from, u64 size) {
    size == 4 ? std::memcpy(to, from, 4) : size == 8 ? std::memcpy(to, from, 8) : std::memcpy(to, from, size);
  }

  std::vector<unsigned char> storage_;
  u64 offset_ = 0;  // Offset of the access in the burst
  bool is_locked_ = false;
  requester_extension requester_;
  bus_lock_extension lock_;
};

}  // namespace wave64
