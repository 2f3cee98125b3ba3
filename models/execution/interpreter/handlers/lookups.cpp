// Lane loops that look up a byte or a table entry for each lane. A compiler does not vectorise that, so Highway does
// the lookup, and plain loops do the rest.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/lower_vector.h>
#include <wave64/models/isa/arithmetic/lookup_tables.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/handlers/lookups.cpp"
#include <hwy/foreach_target.h>
#include <wave64/models/execution/interpreter/host_vector_bytes-inl.h>
#include <wave64/models/execution/interpreter/lane_loop-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

template <std::size_t Size>
HWY_INLINE void look_up(lane_dwords& to, std::span<const u32, Size> table, const lane_dwords& indices) {
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
    if constexpr (host_vector_lanes >= 8) {
      hn::Store(permute_dwords<Size / host_vector_lanes>(table.data(), load_host_vector(indices, lane_base)), dword_tag,
                &to[lane_base]);
    } else {
      hn::Store(
          hn::GatherIndex(dword_tag, table.data(), hn::BitCast(signed_dword_tag, load_host_vector(indices, lane_base))),
          dword_tag, &to[lane_base]);
    }
  }
}

/// Selectors 0 to 7 select a byte, 8 to 11 the sign of an odd byte, 12 gives 0x00 and the rest 0xff.
HWY_INLINE host_vector permute_vector_bytes(host_vector high, host_vector low, const host_vector_bytes& selectors) {
  host_vector_bytes byte_indices, results;
  for (unsigned n = 0; n < host_vector_bytes::count; ++n) {
    const u8 selector = selectors.bytes[n];
    byte_indices.bytes[n] = selector < 8 ? selector : static_cast<u8>(2 * selector + 1);
  }
  const host_vector_bytes from_high = byte_indices.shuffle_from(high), from_low = byte_indices.shuffle_from(low);
  for (unsigned n = 0; n < host_vector_bytes::count; ++n) {
    const u8 selector = selectors.bytes[n], high_byte = from_high.bytes[n], low_byte = from_low.bytes[n];
    const u8 byte = (byte_indices.bytes[n] & 4) != 0 ? high_byte : low_byte;
    const u8 sign = byte >= 0x80 ? 0xff : 0;
    const u8 constant = selector > 12 ? 0xff : 0;
    results.bytes[n] = selector < 8 ? byte : selector < 12 ? sign : constant;
  }
  return results.to_vector();
}

struct permute_bytes : vector_micro_op<permute_bytes> {
  static constexpr isa::def_use_info def_use{
      .source_dword_counts = {1, 1, 1}, .result_dword_count = 1, .change = isa::relay_change::result};
  /// Compiled code uses a uniform selector, which is then decoded only once.
  static constexpr bool is_common = true;

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const source_registers<1> high(context, 0), low(context, 1), selectors(context, 2);
    lane_results<u32> results;
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      hn::Store(permute_vector_bytes(load_host_vector(high[0], lane_base), load_host_vector(low[0], lane_base),
                                     host_vector_bytes::from_vector(load_host_vector(selectors[0], lane_base))),
                dword_tag, &results.registers[0][lane_base]);
    }
    return results.finish(context);
  }
};

struct partition_screen : vector_micro_op<partition_screen> {
  static constexpr isa::def_use_info def_use{
      .source_dword_counts = {1}, .result_dword_count = 1, .change = isa::relay_change::result};

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const lane_reader<u32, 0> corners(context);
    lane_dwords indices, entries;
    lane_results<u32> results;
    for (unsigned lane = 0; lane < wave_size; ++lane) indices[lane] = corners[lane] / 8 % 32;
    look_up(entries, std::span(isa::screen_partitions), indices);
    for (unsigned lane = 0; lane < wave_size; ++lane) results.set(lane, entries[lane] >> corners[lane] % 8 * 4 & 15);
    return results.finish(context);
  }
};

struct extract_two_over_pi : vector_micro_op<extract_two_over_pi> {
  static constexpr isa::def_use_info def_use{
      .source_dword_counts = {2, 1}, .result_dword_count = 2, .change = isa::relay_change::result};

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const lane_reader<isa::dword_pair, 0> x(context);
    const lane_reader<u32, 1> segments(context);
    const auto get_segment = [&](unsigned lane) HWY_ATTR { return isa::two_over_pi_segment(x[lane], segments[lane]); };
    lane_dwords indices, first, second, third;
    lane_results<isa::dword_pair> results;
    for (unsigned lane = 0; lane < wave_size; ++lane) indices[lane] = get_segment(lane).get_first_dword();
    look_up(first, std::span(isa::two_over_pi).subspan<0, 48>(), indices);
    look_up(second, std::span(isa::two_over_pi).subspan<1, 48>(), indices);
    look_up(third, std::span(isa::two_over_pi).subspan<2, 48>(), indices);
    for (unsigned lane = 0; lane < wave_size; ++lane)
      results.set(lane, get_segment(lane).extract_value(first[lane], second[lane], third[lane]));
    return results.finish(context);
  }
};

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64::isa {

void add_lookup_handlers(handler_table& table) {
  table.bind(operation_kind::permute_bytes, lower_vector_alu, WAVE64_VECTOR_HANDLERS(permute_bytes));
  table.bind(operation_kind::partition_screen, lower_vector_alu, WAVE64_VECTOR_HANDLERS(partition_screen));
  table.bind(operation_kind::extract_two_over_pi, lower_vector_alu, WAVE64_VECTOR_HANDLERS(extract_two_over_pi));
}

}  // namespace wave64::isa
#endif
