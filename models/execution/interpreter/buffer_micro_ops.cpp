#include <wave64/models/execution/interpreter/buffer_format.h>
#include <wave64/models/execution/interpreter/buffer_micro_ops.h>
#include <wave64/models/execution/interpreter/buffer_resource.h>
#include <wave64/models/execution/interpreter/memory_micro_ops.h>
#include <wave64/tlm/adapter/lane_overlap.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/buffer_micro_ops.cpp"
#include <hwy/foreach_target.h>
#include <wave64/tlm/host_simd/lane_vectors-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

/// One execution of a buffer instruction. Its sources are the address, the resource and SOFFSET. `Scratch` asserts the
/// layout of a private segment, so that its address arithmetic is constant-folded.
template <bool Scratch>
class buffer_access {
public:
  HWY_INLINE buffer_access(isa::wave& w, const isa::micro_op& op)
      : w_(w),
        op_(op),
        decoded_(op.origin->decoded),
        modifiers_(decoded_.memory),
        resource_(isa::buffer_resource::read_from(w, op.sources[1].offset)),
        request_(isa::begin_request(w, op)),
        converts_format_(!Scratch && op.immediate != 0) {}

  /// False if a lane faulted.
  HWY_INLINE bool run() {
    if (converts_format_) request_.size = static_cast<u8>(isa::get_buffer_format(decoded_, resource_).get_byte_count());
    const unsigned size = request_.size;
    const bool is_indivisible = converts_format_ || request_.command == lane_command::atomic;
    const bool is_bound = size != 0 && (resource_.get_data_format() != 0 || Scratch || resource_.adds_lane_id());
    const lane_mask exec = is_bound ? request_.mask : 0;

    compute_addresses(0);
    request_.is_private = Scratch && request_.addresses.base - w_.identity.scratch_address < w_.identity.scratch_size;
    request_.mask = exec & get_lanes_in_range(is_indivisible ? size : std::min(size, 4U));
    if (size > 4 && request_.command != lane_command::atomic) {
      const bool is_partly_in_range = !is_indivisible && (request_.mask & ~get_lanes_in_range(size)) != 0;
      if (!Scratch && (is_partly_in_range || (is_swizzled() && get_element_shift() != 2))) return run_by_dwords();
      if (is_swizzled()) {
        request_.elements = static_cast<u8>(size / 4);
        request_.element_stride = 4 << get_index_shift();
        request_.size = 4;
      }
    }
    if (!isa::perform_request(w_)) return false;
    if (HWY_UNLIKELY(request_.mask != w_.exec())) {
      for (lane_dwords& lanes : request_.read_data) zero_inactive_lanes(lanes, request_.mask);
    }
    return true;
  }

private:
  HWY_INLINE bool is_indexed() const { return !Scratch && modifiers_.idxen; }
  HWY_INLINE bool is_addr64() const { return !Scratch && modifiers_.addr64; }
  HWY_INLINE bool is_swizzled() const { return Scratch || resource_.is_swizzled(); }
  /// In a linear buffer, IDXEN's index replaces the lane number.
  HWY_INLINE bool adds_lane_id() const {
    return Scratch || (resource_.adds_lane_id() && (is_swizzled() || !is_indexed()));
  }
  HWY_INLINE u32 get_element_shift() const {
    return Scratch ? 2 : is_swizzled() ? resource_.get_log2_element_size(decoded_.machine) : 0;
  }
  HWY_INLINE u32 get_index_shift() const { return Scratch ? 6 : is_swizzled() ? resource_.get_log2_index_stride() : 0; }
  HWY_INLINE const lane_dwords* get_address_registers() const { return w_.get_vector_registers(op_.sources[0].offset); }

  /// With ADD_TID, the data format holds four more bits of the stride.
  HWY_INLINE u32 get_stride() const {
    const bool has_extended_stride =
        adds_lane_id() && !converts_format_ && has_feature(decoded_.machine, feature::extended_buffer_stride);
    return resource_.get_stride() | (has_extended_stride ? resource_.get_data_format() << 14 : 0);
  }

  /// A linear buffer is a swizzled one whose element size and index stride are 1.
  template <class Word>
  HWY_INLINE void swizzle_addresses() {
    const u32 element_shift = get_element_shift();
    const u32 index_shift = get_index_shift();
    const Word record_stride = Scratch ? 0 : get_stride();
    const u32 lane_bits = adds_lane_id() ? ~u32{0} : 0;
    const u32* HWY_RESTRICT const indices = get_address_registers()[0].data();
    const u32* HWY_RESTRICT const record_offsets = offsets_.data();
    u32* HWY_RESTRICT const low = request_.addresses.low.data();
    u32* HWY_RESTRICT const high = request_.addresses.high.data();
#pragma GCC ivdep
    for (u32 lane = 0; lane < wave_size; ++lane) {
      const u32 index = (sizeof(Word) == 8 ? indices[lane] : 0) + (lane & lane_bits);
      const u32 element_offset = record_offsets[lane] & ((1U << element_shift) - 1);
      const Word byte_offset =
          (((index >> index_shift) * record_stride + (record_offsets[lane] - element_offset)) << index_shift) +
          ((index & ((1U << index_shift) - 1)) << element_shift) + element_offset;
      low[lane] = static_cast<u32>(byte_offset);
      if constexpr (sizeof(Word) == 8) high[lane] = static_cast<u32>(byte_offset >> 32);
    }
  }

  HWY_INLINE void compute_addresses(u32 extra_offset) {
    lane_addresses& addresses = request_.addresses;
    const u32 offset = static_cast<u32>(modifiers_.offset) + extra_offset;
    addresses.base = resource_.get_base() + op_.sources[2].read_dword(w_);
    addresses.wide = is_indexed() || is_addr64();
    if (is_addr64()) {
      addresses.base += offset;
      copy(addresses.low, get_address_registers()[0]);
      copy(addresses.high, get_address_registers()[1]);
      return;
    }
    const lane_dwords& offset_register = get_address_registers()[is_indexed() && modifiers_.offen ? 1 : 0];
    const host_vector offset_mask = splat(modifiers_.offen ? ~u32{0} : 0);
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      hn::Store((load_host_vector(offset_register, lane_base) & offset_mask) + splat(offset), dword_tag,
                &offsets_[lane_base]);
    }
    if (is_indexed()) {
      swizzle_addresses<u64>();
    } else {
      swizzle_addresses<u32>();
    }
  }

  /// The lanes whose first `byte_count` bytes are in range. Requires the offsets of `compute_addresses(0)`.
  HWY_INLINE lane_mask get_lanes_in_range(u32 byte_count) const {
    if (is_addr64() || (adds_lane_id() && !is_indexed())) return all_lanes;
    const u32 record_count = resource_.get_record_count();
    const bool is_structured = is_indexed() && get_stride() != 0;
    if (is_structured && (!has_feature(decoded_.machine, feature::buffer_size_in_bytes) || is_swizzled())) {
      return record_count == 0 ? 0 : find_lanes_in_range(get_address_registers()[0], 0, record_count - 1);
    }
    // Only the sum of the VGPR offset and the instruction's offset wraps at 32 bits.
    const u64 uniform_end = u64{op_.sources[2].read_dword(w_)} + byte_count;
    if (uniform_end > record_count) return 0;
    const auto max_offset = static_cast<u32>(record_count - uniform_end);
    if (!is_structured) return find_lanes_in_range(offsets_, 0, max_offset);
    return find_lanes_in_range(request_.addresses.low, 0, max_offset) &
           find_lanes_in_range(request_.addresses.high, 0, 0);
  }

  /// For dwords that have no constant stride, or are only partly in range. A retry restarts from the first dword.
  HWY_NOINLINE bool run_by_dwords() {
    const unsigned count = request_.size / 4U;
    const lane_data write_data = request_.write_data;
    lane_data loaded{};
    std::array<lane_mask, 4> masks{};
    for (unsigned n = 0; n < count; ++n) masks[n] = request_.mask & get_lanes_in_range(4 * (n + 1));
    // In a linear buffer, all of a lane's dwords are stored before those of a higher lane that overlaps them.
    const bool is_serial =
        request_.command == lane_command::store && !is_swizzled() && has_overlapping_elements(request_);
    request_.size = 4;
    for (lane_mask rest = request_.mask, lanes = 0; rest != 0; rest &= ~lanes) {
      lanes = is_serial ? lane_bit(first_lane(rest)) : rest;
      for (unsigned n = 0; n < count; ++n) {
        compute_addresses(4 * n);
        request_.mask = masks[n] & lanes;
        request_.write_data[0] = write_data[n];
        if (!isa::perform_request(w_)) {
          w_.pending_retry.reset();
          return false;
        }
        copy_lanes(loaded[n], request_.read_data[0], request_.mask);
      }
    }
    request_.read_data = loaded;
    return true;
  }

  isa::wave& w_;
  const isa::micro_op& op_;
  const isa::instruction& decoded_;
  const isa::memory_modifiers& modifiers_;
  const isa::buffer_resource resource_;
  lane_request& request_;
  const bool converts_format_;
  lane_dwords offsets_;
};

template <bool Scratch>
HWY_NOINLINE bool run_buffer_access(isa::wave& w, const isa::micro_op& op) {
  return buffer_access<Scratch>(w, op).run();
}

const isa::micro_op* access_buffer(isa::wave& w, const isa::micro_op* op) {
  const isa::instruction& decoded = op->origin->decoded;
  const auto resource = isa::buffer_resource::read_from(w, op->sources[1].offset);
  const bool is_scratch = resource.is_swizzled() && resource.adds_lane_id() && resource.get_log2_index_stride() == 6 &&
                          resource.get_log2_element_size(decoded.machine) == 2 && !decoded.memory.idxen &&
                          !decoded.memory.addr64 && op->immediate == 0;
  const bool succeeded = is_scratch ? run_buffer_access<true>(w, *op) : run_buffer_access<false>(w, *op);
  return succeeded ? isa::run_next(w, op) : isa::stop_wave(w, op, isa::wave_event::memory_fault);
}

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64::isa {

void add_buffer_access(micro_op_builder& builder) {
  const source address =
      builder.get_decoded().sources[0] ? builder.read_source(0) : source::from_vector(slots::vector(0));
  builder.add({WAVE64_FOR_EACH_PATH(access_buffer)}, 0, {address, builder.read_source(2), builder.read_source(3)},
              builder.get_definition().memory.component_count);
}

}  // namespace wave64::isa
#endif
