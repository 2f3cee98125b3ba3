#include <wave64/models/execution/interpreter/memory_micro_ops.h>
#include <wave64/models/execution/interpreter/stages.h>
#include <wave64/tlm/adapter/lane_retry.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/memory_micro_ops.cpp"
#include <hwy/foreach_target.h>
#include <wave64/models/execution/interpreter/vector_micro_op-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

HWY_INLINE u64 get_signed_offset(const isa::micro_op& op) {
  return static_cast<u64>(i64{static_cast<i32>(op.immediate)});
}

HWY_INLINE void set_offsets(lane_addresses& to, const micro_op_context& context, u32 addend) {
  const source_registers<1> offsets(context, 0);
  to.wide = false;
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
    hn::Store(load_host_vector(offsets[0], lane_base) + splat(addend), dword_tag, &to.low[lane_base]);
}

struct address_by_pointers : vector_micro_op<address_by_pointers> {
  static constexpr isa::def_use_info def_use{.source_dword_counts = {2}};
  static constexpr bool is_common = true;

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const source_registers<2> pointers(context, 0);
    lane_request& request = isa::begin_request(context.w, context.op);
    lane_addresses& addresses = request.addresses;
    const lane_mask exec = context.w.exec();
    const u32& high = context.w.get_vector_registers(context.sources[0].offset)[1][first_lane(exec) % wave_size];
    const host_vector high_vector = splat_from_memory(high);
    addresses.wide = false;
    addresses.base = (u64{high} << 32) + get_signed_offset(context.op);
    copy(addresses.low, pointers[0]);
    // A branch, so that the access has no data dependency on this test.
    host_vector differences = splat(0);
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
      differences |= load_host_vector(pointers[1], lane_base) ^ high_vector;
    const lane_mask mismatched_lanes =
        HWY_LIKELY(is_zero(differences)) ? 0 : find_lanes_if([&](unsigned lane_base) HWY_ATTR {
          return load_host_vector(pointers[1], lane_base) != high_vector;
        });
    if (HWY_UNLIKELY((exec & mismatched_lanes) != 0)) {
      addresses.wide = true;
      addresses.base = get_signed_offset(context.op);
      copy(addresses.high, pointers[1]);
    }
    return context.dispatch_next();
  }
};

struct address_by_base : vector_micro_op<address_by_base> {
  static constexpr isa::def_use_info def_use{.source_dword_counts = {1}};
  static constexpr bool is_common = true;

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    lane_addresses& addresses = isa::begin_request(context.w, context.op).addresses;
    addresses.base = context.op.sources[1].read_qword(context.w) + get_signed_offset(context.op);
    set_offsets(addresses, context, 0);
    return context.dispatch_next();
  }
};

/// Unless `Plain` is set, source 1 is also added, and source 2 limits the size of the group segment.
template <bool Plain>
struct address_in_segment : vector_micro_op<address_in_segment<Plain>> {
  static constexpr isa::def_use_info def_use{.source_dword_counts = {1}};
  static constexpr bool is_common = true;

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    lane_request& request = isa::begin_request(context.w, context.op);
    if (!Plain)
      request.group_size = std::min(context.w.identity.segments.group_size, context.sources[2].read_dword(context.w));
    request.addresses.base = 0;
    set_offsets(request.addresses, context,
                (Plain ? 0 : context.sources[1].read_dword(context.w)) + context.op.immediate);
    return context.dispatch_next();
  }
};

/// `immediate` is the index of the first dword to fill.
template <unsigned DwordCount>
struct copy_write_data : vector_micro_op<copy_write_data<DwordCount>> {
  static constexpr isa::def_use_info def_use{.source_dword_counts = {DwordCount}};
  static constexpr bool is_common = DwordCount == 1;

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const source_registers<DwordCount> from(context, 0);
    lane_dwords* const to = &context.w.request->write_data[context.op.immediate];
    HWY_UNROLL(4)
    for (unsigned dword_index = 0; dword_index < DwordCount; ++dword_index) copy(to[dword_index], from[dword_index]);
    return context.dispatch_next();
  }
};

template <unsigned DwordCount>
struct copy_read_data : vector_micro_op<copy_read_data<DwordCount>> {
  static constexpr isa::def_use_info def_use{.result_dword_count = DwordCount, .change = isa::relay_change::result};

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const lane_data& from = context.w.request->read_data;
    lane_dwords* const to = context.w.get_vector_registers(context.op.result);
    const lane_mask exec = context.w.exec();
    HWY_UNROLL(4)
    for (unsigned dword_index = 0; dword_index < DwordCount; ++dword_index) {
      lane_dwords loaded;
      copy(loaded, from[dword_index]);
      copy_lanes(to[dword_index], loaded, exec);
      context.push(loaded);
    }
    return context.dispatch_next();
  }
};

/// Sign-extends by `immediate` bits, shifts to the half that source 0 selects, and merges under its constant mask.
struct merge_narrow_read_data : vector_micro_op<merge_narrow_read_data> {
  static constexpr isa::def_use_info def_use{.result_dword_count = 1, .change = isa::relay_change::result};

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const lane_dwords& loaded = context.w.request->read_data[0];
    lane_dwords& to = *context.w.get_vector_registers(context.op.result);
    const auto extension = static_cast<int>(context.op.immediate);
    const auto shift = static_cast<int>(context.sources[0].get_half_shift());
    const host_vector insert_mask = splat(context.sources[0].constant[0]);
    const host_vector preserved_mask = splat(get_half_mask(context.op.preserved_half));
    lane_dwords merged;
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      const auto left_aligned =
          hn::BitCast(signed_dword_tag, hn::ShiftLeftSame(load_host_vector(loaded, lane_base), extension));
      const host_vector value =
          hn::ShiftLeftSame(hn::BitCast(dword_tag, hn::ShiftRightSame(left_aligned, extension)), shift);
      hn::Store((value & insert_mask) | (load_host_vector(to, lane_base) & preserved_mask), dword_tag,
                &merged[lane_base]);
    }
    copy_lanes(to, merged, context.w.exec());
    context.push(merged);
    return context.dispatch_next();
  }
};

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64::isa {
namespace {

const micro_op* access_memory(wave& w, const micro_op* op) {
  return perform_request(w) ? run_next(w, op) : stop_wave(w, op, wave_event::memory_fault);
}

const micro_op* access_lds(wave& w, const micro_op* op) {
  if (w.request->mask != 0) w.host->access_lanes();
  return run_next(w, op);
}

/// The LDS follows MODE, except that it never flushes an f64 sum.
denormal_mode get_lds_denormal_mode(const micro_op_builder& builder, const lane_access& access) {
  const bool adds_f64 = access.atomic == atomic_op::fadd && access.size == 8;
  return adds_f64 ? denormal_mode::keep_both : builder.mode.get_denormal_mode(8U * access.size);
}

denormal_mode get_l2_denormal_mode(const micro_op_builder& builder, const lane_access& access) {
  if (builder.has_feature(feature::l2_atomic_denormal_mode)) return get_lds_denormal_mode(builder, access);
  const bool flushes =
      access.atomic == atomic_op::fadd && access.size == 4 && !builder.has_feature(feature::l2_f32_add_denormals);
  return flushes ? denormal_mode::flush_both : denormal_mode::keep_both;
}

}  // namespace

lane_access get_lane_access(const micro_op_builder& builder) {
  lane_access access = builder.get_definition().memory.access;
  access.cache = builder.get_decoded().memory.cache;
  if (access.command == lane_command::atomic) {
    access.returns = static_cast<bool>(builder.get_decoded().result);
    access.group_denormals = get_lds_denormal_mode(builder, access);
    access.denormals = access.space == segment::group ? access.group_denormals : get_l2_denormal_mode(builder, access);
  }
  return access;
}

void add_pointer_address(micro_op_builder& builder, source pointers, i32 offset) {
  builder.add(WAVE64_VECTOR_HANDLERS(address_by_pointers), 0, {pointers}, static_cast<u32>(offset));
}

void add_base_address(micro_op_builder& builder, source offsets, source base, i32 offset) {
  builder.add(WAVE64_VECTOR_HANDLERS(address_by_base), 0, {offsets, base}, static_cast<u32>(offset));
}

void add_segment_address(micro_op_builder& builder, source offsets, source scalar, i32 offset) {
  // A DS instruction without an address register takes its address from M0, so M0 is not a limit.
  const bool is_limited_by_m0 = builder.has_feature(feature::lds_limit_in_m0) &&
                                builder.get_definition().format == encoding::ds && builder.get_decoded().sources[0];
  const source limit = is_limited_by_m0 ? source::from_scalar(scalar_id::m0) : source::from_constant(~u32{0});
  const bool is_plain = !is_limited_by_m0 && scalar.is_constant() && scalar.constant[0] == 0;
  builder.add(
      is_plain ? WAVE64_VECTOR_HANDLERS(address_in_segment<true>) : WAVE64_VECTOR_HANDLERS(address_in_segment<false>),
      0, {offsets, scalar, limit}, static_cast<u32>(offset));
}

void add_lane_id_address(micro_op_builder& builder, lane_command command, u32 m0_mask, i32 offset) {
  builder.add_instruction_copy().access = {.command = command, .space = segment::group, .cache = {}};
  builder.add(stages.lane_address, slots::temp, {source::from_scalar(scalar_id::m0)}, m0_mask);
  add_segment_address(builder, source::from_vector(slots::temp), {}, offset);
}

void add_write_data(micro_op_builder& builder, source data, unsigned dword_count, unsigned first_dword) {
  constexpr std::array handlers{WAVE64_VECTOR_HANDLERS(copy_write_data<1>), WAVE64_VECTOR_HANDLERS(copy_write_data<2>),
                                WAVE64_VECTOR_HANDLERS(copy_write_data<3>), WAVE64_VECTOR_HANDLERS(copy_write_data<4>)};
  builder.add(handlers.at(dword_count - 1), 0, {data}, first_dword);
}

void add_instruction_data(micro_op_builder& builder) {
  const memory_form& form = builder.get_definition().memory;
  const unsigned dword_count = builder.get_decoded().sources[1].dwords();
  if (dword_count == 0) return;
  source data = builder.read_source(1);
  if (form.half == half_select::high) {
    builder.add(stages.extract_field, slots::staged(1), {data}, encode_sdwa_select(sdwa_select::word1));
    data = source::from_vector(slots::staged(1));
  }
  const bool has_second_dword =
      form.access.command == lane_command::atomic && form.access.size == 4 && dword_count == 2;
  add_write_data(builder, data, has_second_dword ? 1 : dword_count);
  if (has_second_dword)
    add_write_data(builder, source::from_vector(static_cast<slot>(data.offset + wave_size)), 1,
                   lane_request::second_operand);
}

void add_access(micro_op_builder& builder) { builder.add(access_memory); }

void add_lds_access(micro_op_builder& builder) { builder.add(access_lds); }

void add_write_back(micro_op_builder& builder, slot to, unsigned dword_count) {
  const memory_form& form = builder.get_definition().memory;
  const bool is_half =
      form.half != half_select::none && (form.component_count == 0 || builder.has_feature(feature::packed_d16));
  const bool merges = is_half && form.component_count <= 1;
  if (dword_count == 0) return;
  if (!form.sign_extends && !merges) {
    constexpr std::array handlers{WAVE64_VECTOR_HANDLERS(copy_read_data<1>), WAVE64_VECTOR_HANDLERS(copy_read_data<2>),
                                  WAVE64_VECTOR_HANDLERS(copy_read_data<3>), WAVE64_VECTOR_HANDLERS(copy_read_data<4>)};
    builder.add(handlers.at(dword_count - 1), to);
    return;
  }
  const u8 shift = form.half == half_select::high ? 16 : 0;
  const u32 insert_mask = merges ? 0xffffU << shift : ~u32{0};
  const source insert_source{.high_half = shift != 0, .constant = {insert_mask, 0}};
  micro_op& op = builder.add(WAVE64_VECTOR_HANDLERS(merge_narrow_read_data), to, {insert_source},
                             form.sign_extends ? 32 - 8U * form.access.size : 0);
  op.secondary = to;
  // With ECC on its registers, the hardware cannot write half a register.
  if (merges && !builder.options.sram_ecc) op.preserved_half = shift == 0 ? half_select::high : half_select::low;
}

void add_lds_write_back(micro_op_builder& builder, u32 m0_mask, i32 offset) {
  add_write_back(builder, slots::result, 1);
  add_lane_id_address(builder, lane_command::store, m0_mask, offset);
  add_write_data(builder, source::from_vector(slots::result), 1);
  add_access(builder);
}

void retry_failed_lanes(wave& w) {
  begin_retry(*w.request, *w.pending_retry);
  w.host->access_lanes();
  end_retry(*w.request, *w.pending_retry);
  w.pending_retry.reset();
}

void record_fault(wave& w) {
  const lane_request& request = *w.request;
  const unsigned lane = first_lane(request.failed);
  constexpr std::array kinds{access_kind::read, access_kind::write, access_kind::read_write};
  w.fault = {lane, request.addresses[lane], kinds.at(static_cast<std::size_t>(request.command)), request.failure[lane]};
}

}  // namespace wave64::isa
#endif
