#include <algorithm>

#include <wave64/tlm/host_simd/lane_moves.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/tlm/host_simd/lane_moves.cpp"
#include <hwy/foreach_target.h>
#include <wave64/tlm/host_simd/lane_loads-inl.h>
#include <wave64/tlm/host_simd/lane_stores-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

HWY_NOINLINE lane_extent get_scattered_extent(const lane_request& request, const located_lanes& located) {
  const lane_dwords& low = request.addresses.low;
  const host_vector first_offset = splat(low[first_lane(located.lanes)]);
  host_vector min_offsets = first_offset;
  host_vector max_offsets = first_offset;
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes) {
    const host_vector offsets = blend(located.lanes, base_lane, load_host_vector(low, base_lane), first_offset);
    min_offsets = hn::Min(min_offsets, offsets);
    max_offsets = hn::Max(max_offsets, offsets);
  }
  const u32 min_offset = hn::GetLane(hn::MinOfLanes(dword_tag, min_offsets));
  const u32 max_offset = hn::GetLane(hn::MaxOfLanes(dword_tag, max_offsets));
  const i64 last_offset = get_last_element_offset(request);
  return {located.lanes, located.base + min_offset + static_cast<u64>(std::min<i64>(last_offset, 0)),
          u64{max_offset - min_offset} + request.size + static_cast<u64>(std::abs(last_offset))};
}

HWY_FLATTEN lane_extent get_extent(const lane_request& request, lane_mask lanes, const dmi_region& region) {
  // The first lane is nearly always in `region`, so this test avoids a data dependency on `locate_lanes`.
  const lane_dwords& low = request.addresses.low;
  const unsigned first = first_lane(lanes);
  const u32 size = request.size;
  const host_vector expected_offsets = (hn::Iota(dword_tag, 0) - splat(first)) * splat(size) + splat(low[first]);
  const lane_mask unit_stride_lanes = find_lanes_if([&](unsigned base_lane) HWY_ATTR {
    return load_host_vector(low, base_lane) == expected_offsets + splat(base_lane * size);
  });
  const bool can_be_unit_stride = request.elements == 1 && low[first] <= 0 - wave_size * size;
  const auto get_run_bytes = [&](lane_mask run) { return u64{last_lane(run) + 1 - first} * size; };
  const u64 start = request.addresses.base + low[first];
  if (can_be_unit_stride && (lanes & ~unit_stride_lanes) == 0 && !request.addresses.wide &&
      region.contains(start, get_run_bytes(lanes)))
    return {lanes, start, get_run_bytes(lanes), true};
  const located_lanes located = locate_lanes(request, lanes, region, size);
  if (located.lanes == 0) return {};
  if (!can_be_unit_stride || (located.lanes & ~unit_stride_lanes) != 0 || !has_lane(located.lanes, first))
    return get_scattered_extent(request, located);
  return {located.lanes, located.base + low[first], get_run_bytes(located.lanes), true};
}

void expand_mask(lane_dwords& destination, lane_mask lanes) {
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
    hn::Store(hn::VecFromMask(dword_tag, get_host_mask(lanes, base_lane)), dword_tag, &destination[base_lane]);
}

lane_mask find_lanes_inside(const lane_request& request, lane_mask lanes, const dmi_region& region) {
  return locate_lanes(request, lanes, region, request.size).lanes;
}

lane_mask find_misaligned_lanes(const lane_request& request, u32 size) {
  const host_vector base = splat(static_cast<u32>(request.addresses.base));
  const host_vector low_bits = splat(size - 1);
  host_vector combined_bits = base;
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
    combined_bits |= load_host_vector(request.addresses.low, base_lane);
  if (HWY_LIKELY(is_zero(combined_bits & low_bits))) return 0;
  return request.mask & find_lanes_if([&](unsigned base_lane) HWY_ATTR {
           return ((load_host_vector(request.addresses.low, base_lane) + base) & low_bits) != splat(0);
         });
}

void swizzle_scratch_addresses(lane_request& sub_request, const lane_request& scratch, u32 byte_offset) {
  const host_vector base = splat(static_cast<u32>(scratch.addresses.base) + byte_offset);
  const auto load_offsets = [&](unsigned base_lane)
                                HWY_ATTR { return load_host_vector(scratch.addresses.low, base_lane) + base; };
  const auto get_high_dwords = [&](unsigned base_lane) HWY_ATTR { return hn::ShiftRight<26>(load_offsets(base_lane)); };
  lane_addresses& destination = sub_request.addresses;
  host_vector combined_bits = splat(0);
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes) {
    const host_vector offset = load_offsets(base_lane), byte_in_dword = offset & splat(3);
    combined_bits |= offset;
    hn::Store(
        hn::ShiftLeft<6>(offset ^ byte_in_dword) + load_host_vector(strided_offsets<4>, base_lane) + byte_in_dword,
        dword_tag, &destination.low[base_lane]);
  }
  destination.base = scratch.scratch_base;
  destination.wide = !is_zero(hn::ShiftRight<26>(combined_bits)) &&
                     (sub_request.mask & find_lanes_if([&](unsigned base_lane) HWY_ATTR {
                        return get_high_dwords(base_lane) != splat(0);
                      })) != 0;
  for (unsigned base_lane = 0; destination.wide && base_lane < wave_size; base_lane += host_vector_lanes)
    hn::Store(get_high_dwords(base_lane), dword_tag, &destination.high[base_lane]);
}

template <unsigned Size, unsigned Elements = 1>
constexpr void add_handlers(lane_moves& table) {
  table.handlers.at(lane_moves::get_handler_index(Size, Elements)) = {load_lanes<Size, Elements>,
                                                                      store_lanes<Size, Elements>};
}

constexpr lane_moves moves = [] {
  lane_moves table{{}, get_extent, find_lanes_inside, find_misaligned_lanes, swizzle_scratch_addresses, expand_mask};
  for (const auto add :
       {add_handlers<1>, add_handlers<2>, add_handlers<4>, add_handlers<8>, add_handlers<12>, add_handlers<16>,
        add_handlers<4, 2>, add_handlers<4, 3>, add_handlers<4, 4>, add_handlers<8, 2>}) {
    add(table);
  }
  return table;
}();

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64 {

const lane_moves& lane_moves::get_for_path(vector_path path) {
  constexpr std::array<const lane_moves*, 3> paths{WAVE64_FOR_EACH_PATH(moves)};
  return *paths.at(static_cast<std::size_t>(path));
}

}  // namespace wave64
#endif
