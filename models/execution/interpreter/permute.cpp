#include <wave64/models/execution/interpreter/permute.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/permute.cpp"
#include <hwy/foreach_target.h>
#include <wave64/models/execution/interpreter/vector_micro_op-inl.h>
#include <wave64/tlm/host_simd/gathers-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

/// The lanes whose source lane in `table` is in `enabled`. An entry of 64 selects no lane.
HWY_INLINE lane_mask get_readable_lanes(const lane_dwords& table, lane_mask enabled) {
  return find_lanes_if([&](unsigned lane_base) HWY_ATTR {
    const host_vector index = load_host_vector(table, lane_base);
    const host_vector enabled_dword =
        hn::IfThenElse(index > splat(31), splat(static_cast<u32>(enabled >> 32)), splat(static_cast<u32>(enabled)));
    return hn::And(hn::TestBit(enabled_dword >> (index & splat(31)), splat(1)), index < splat(wave_size));
  });
}

/// Cached, since an instruction usually runs with the same EXEC, and all later micro-ops depend on the result.
HWY_INLINE lane_mask get_readable_lanes(isa::lane_table& table, lane_mask exec) {
  if (exec == all_lanes) return table.valid_lanes;
  if (HWY_UNLIKELY(exec != table.last_exec)) {
    table.last_exec = exec;
    table.last_readable = get_readable_lanes(table.sources, exec);
  }
  return table.last_readable;
}

/// Any lane may read any other.
HWY_INLINE void permute(lane_dwords& to, const lane_dwords& from, const lane_dwords& sources) {
#if HWY_TARGET == HWY_AVX2
  lane_dwords offsets;
  for (unsigned lane = 0; lane < wave_size; ++lane) offsets[lane] = 4 * (sources[lane] % wave_size);
  gather_dwords<4>(reinterpret_cast<const u8*>(from.data()), offsets, &to);
#else
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
    const host_vector index = load_host_vector(sources, lane_base) & splat(wave_size - 1);
    const host_vector value = host_vector_lanes >= 16
                                  ? permute_dwords<wave_size / host_vector_lanes>(from.data(), index)
                                  : hn::GatherIndex(dword_tag, from.data(), hn::BitCast(signed_dword_tag, index));
    hn::Store(value, dword_tag, &to[lane_base]);
  }
#endif
}

HWY_INLINE void permute(lane_dwords& to, const lane_dwords& from, const isa::lane_table& table) {
#if HWY_TARGET == HWY_AVX2
  if (HWY_LIKELY(table.can_blend_groups)) {
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      const host_vector blend_indices = load_host_vector(table.blend_indices, lane_base);
      const auto [first, second] = table.group_starts[lane_base / host_vector_lanes];
      const host_vector blended =
          select_by_sign(blend_indices, load_host_vector(from, second), load_host_vector(from, first));
      hn::Store(host_vector{_mm256_permutevar8x32_epi32(blended.raw, blend_indices.raw)}, dword_tag, &to[lane_base]);
    }
    return;
  }
#endif
  permute(to, from, table.sources);
}

HWY_INLINE void find_addressed_lanes(lane_dwords& table, const lane_dwords& addresses, u32 offset) {
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
    hn::Store(hn::ShiftRight<2>(load_host_vector(addresses, lane_base) + splat(offset)) & splat(wave_size - 1),
              dword_tag, &table[lane_base]);
}

/// Source 1 holds the lanes that the row and bank masks enable, and `immediate` is the bound control.
template <unsigned DwordCount>
struct dpp : vector_micro_op<dpp<DwordCount>> {
  static constexpr isa::def_use_info def_use{.source_dword_counts = {DwordCount},
                                             .result_dword_count = DwordCount,
                                             .narrows_exec = true,
                                             .change = isa::relay_change::result};

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const source_registers<DwordCount> from(context, 0);
    isa::lane_table& table = *context.op.origin->lane_permutation;
    const lane_mask exec = context.w.exec();
    const lane_mask readable = get_readable_lanes(table, exec);
    const bool reads_zeros = context.op.immediate != 0;
    HWY_UNROLL(2)
    for (unsigned dword_index = 0; dword_index < DwordCount; ++dword_index) {
      lane_dwords permuted;
      permute(permuted, from[dword_index], table);
      if (reads_zeros) zero_inactive_lanes(permuted, readable);
      copy(context.w.get_vector_registers(context.op.result)[dword_index], permuted);
      context.push(permuted);
    }
    context.w.set_scalar(isa::slots::saved_exec, exec);
    context.w.set_exec(exec & context.sources[1].read_qword(context.w) & (reads_zeros ? all_lanes : readable));
    return context.dispatch_next();
  }
};

/// Each lane reads source 1 from the lane given by `lane_permutation` or, if `Addressed`, by source 0.
template <bool Addressed>
struct read_through_crossbar : vector_micro_op<read_through_crossbar<Addressed>> {
  static constexpr isa::def_use_info def_use{
      .source_dword_counts = {1, 1}, .result_dword_count = 1, .change = isa::relay_change::result};

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const source_registers<1> from(context, 1);
    const lane_mask exec = context.w.exec();
    lane_dwords permuted;
    if constexpr (Addressed) {
      lane_dwords sources;
      find_addressed_lanes(sources, source_registers<1>(context, 0)[0], context.op.immediate);
      permute(permuted, from[0], sources);
      if (exec != all_lanes) zero_inactive_lanes(permuted, get_readable_lanes(sources, exec));
    } else {
      permute(permuted, from[0], *context.op.origin->lane_permutation);
      zero_inactive_lanes(permuted, get_readable_lanes(*context.op.origin->lane_permutation, exec));
    }
    copy_lanes(*context.w.get_vector_registers(context.op.result), permuted, exec);
    context.push(permuted);
    return context.dispatch_next();
  }
};

const isa::micro_op* forward_permute(isa::wave& w, const isa::micro_op* op) {
  lane_dwords& table = *w.get_vector_registers(isa::slots::temp);
  find_addressed_lanes(table, *w.get_vector_registers(op->sources[0].offset), op->immediate);
  const lane_dwords& from = *w.get_vector_registers(op->sources[1].offset);
  lane_dwords& permuted = *w.get_vector_registers(isa::slots::result);
  fill(permuted, 0);
  for (const unsigned lane : lanes_of(w.exec())) permuted[table[lane]] = from[lane];
  copy_lanes(*w.get_vector_registers(op->result), permuted, w.exec());
  return isa::run_next(w, op);
}

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64::isa {
namespace {

void lower_addressed_permute(micro_op_builder& builder, const path_handlers& run) {
  builder.add(run, builder.get_result_slot(), {builder.read_source(0), builder.read_source(1)},
              static_cast<u32>(builder.get_decoded().memory.offset));
}

const micro_op* restore_exec(wave& w, const micro_op* op) {
  w.set_exec(w.scalar<lane_mask>(slots::saved_exec));
  return run_next(w, op);
}

}  // namespace

source begin_dpp(micro_op_builder& builder, source from, unsigned dword_count) {
  const vector_modifiers& modifiers = builder.get_decoded().vector;
  builder.get_current().lane_permutation =
      std::make_unique<lane_table>(lane_table::from_dpp_control(modifiers.dpp_control));
  lane_mask enabled = 0;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    if ((modifiers.row_mask >> lane / 16 & modifiers.bank_mask >> lane / 4 % 4 & 1) != 0) enabled |= lane_bit(lane);
  }
  builder.add(dword_count == 1 ? WAVE64_VECTOR_HANDLERS(dpp<1>) : WAVE64_VECTOR_HANDLERS(dpp<2>), slots::staged(0),
              {from, source::from_constant(enabled)}, modifiers.bound_control ? 1 : 0);
  return source::from_vector(slots::staged(0));
}

void end_dpp(micro_op_builder& builder) { builder.add(restore_exec); }

void lower_swizzle(micro_op_builder& builder) {
  const auto offset = static_cast<u32>(builder.get_decoded().memory.offset);
  builder.get_current().lane_permutation =
      std::make_unique<lane_table>(lane_table::from_swizzle_offset(offset, builder.options.machine));
  builder.add(WAVE64_VECTOR_HANDLERS(read_through_crossbar<false>), builder.get_result_slot(),
              {source{}, builder.read_source(0)});
}

void lower_backward_permute(micro_op_builder& builder) {
  lower_addressed_permute(builder, WAVE64_VECTOR_HANDLERS(read_through_crossbar<true>));
}
void lower_forward_permute(micro_op_builder& builder) {
  lower_addressed_permute(builder, {WAVE64_FOR_EACH_PATH(forward_permute)});
}

}  // namespace wave64::isa
#endif
