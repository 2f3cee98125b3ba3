// Vectorized transfers of lane data between a request and host memory.
#pragma once

#include <wave64/tlm/lane_types.h>
#include <wave64/tlm/vector_path.h>

namespace wave64 {

constexpr unsigned last_lane(lane_mask mask) { return static_cast<unsigned>(63 - std::countl_zero(mask)); }
/// Sets all bits between the lowest and the highest set bit of `mask`.
constexpr lane_mask fill_gaps(lane_mask mask) {
  return lowest_lanes(last_lane(mask) + 1) & ~lowest_lanes(first_lane(mask));
}
constexpr bool is_contiguous_mask(lane_mask lanes) { return (lanes & (lanes + (lanes & (0 - lanes)))) == 0; }

/// Scratch interleaves the lanes' dwords, so that a wave's access to one variable is contiguous.
inline constexpr i32 scratch_dword_stride = 4 * wave_size;

/// The byte range that a set of lanes accesses.
struct lane_extent {
  lane_mask lanes = 0;
  u64 first = 0;
  u64 size = 0;
  /// If set, each lane has one element, and lane n's is `n - first_lane(lanes)` elements after the first lane's.
  bool is_unit_stride = false;
  /// Precomputed because the baseline instruction set has no popcount.
  u8 lane_count = static_cast<u8>(std::popcount(lanes));

  bool is_contiguous() const { return is_unit_stride && wave64::is_contiguous_mask(lanes); }
};

/// Each function processes some or all of the `lanes` that are inside `region`, and returns their mask. The first lane
/// is always included if it is inside.
struct lane_moves {
  struct access_handlers {
    lane_mask (*load)(lane_request&, lane_mask, const dmi_region&);
    lane_mask (*store)(const lane_request&, const lane_data&, lane_mask, const dmi_region&);
  };
  static constexpr unsigned get_handler_index(unsigned size, unsigned element_count) {
    return size + 16 * (element_count - 1);
  }
  std::array<access_handlers, 53> handlers;

  lane_mask load(lane_request& request, lane_mask lanes, const dmi_region& region) const {
    return handlers[get_handler_index(request.size, request.elements)].load(request, lanes, region);
  }
  /// Writes the elements in order, each in ascending lane order.
  lane_mask store(const lane_request& request, const lane_data& data, lane_mask lanes, const dmi_region& region) const {
    return handlers[get_handler_index(request.size, request.elements)].store(request, data, lanes, region);
  }

  lane_extent (*get_extent)(const lane_request& request, lane_mask lanes, const dmi_region& region);
  lane_mask (*find_lanes_inside)(const lane_request& request, lane_mask lanes, const dmi_region& region);
  /// Returns the active lanes whose address is not a multiple of `size`, which must be a power of two.
  lane_mask (*find_misaligned_lanes)(const lane_request& request, u32 size);

  /// Sets the addresses of `sub_request` to the global addresses of the offsets in `scratch` plus `byte_offset`.
  void (*swizzle_scratch_addresses)(lane_request& sub_request, const lane_request& scratch, u32 byte_offset);

  /// Writes all ones for each lane in `lanes`, and zero for the others.
  void (*expand_mask)(lane_dwords& destination, lane_mask lanes);

  static const lane_moves& get_for_path(vector_path path);
};

/// One lane's element in its memory layout.
class lane_element {
public:
  lane_element(const lane_request& request, unsigned lane, unsigned index)
      : lane_(lane),
        dword_count_(request.dwords_per_element()),
        first_dword_(index * dword_count_),
        size_(request.size),
        address_(request.addresses[lane] + static_cast<u64>(i64{request.element_stride} * index)) {}

  u64 get_address() const { return address_; }
  std::span<std::byte> get_bytes() { return std::as_writable_bytes(std::span(dwords_)).first(size_); }

  void copy_from(const lane_data& data) {
    for (unsigned dword = 0; dword < dword_count_; ++dword) dwords_.at(dword) = data.at(first_dword_ + dword)[lane_];
  }
  void copy_to(lane_data& data) const {
    for (unsigned dword = 0; dword < dword_count_; ++dword) data.at(first_dword_ + dword)[lane_] = dwords_.at(dword);
  }

private:
  unsigned lane_;
  unsigned dword_count_;
  unsigned first_dword_;
  unsigned size_;
  u64 address_;
  std::array<u32, 4> dwords_{};
};

}  // namespace wave64
