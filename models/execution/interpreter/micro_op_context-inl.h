// Source access and dispatch for a micro-op that has a `def_use_info`. Included once for each vector path.
#if defined(WAVE64_MICRO_OP_CONTEXT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_MICRO_OP_CONTEXT_INL_H
#undef WAVE64_MICRO_OP_CONTEXT_INL_H
#else
#define WAVE64_MICRO_OP_CONTEXT_INL_H
#endif

#include <wave64/models/execution/interpreter/relay-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

struct micro_op_context {
  isa::wave& w;
  const isa::micro_op& op;
  const std::array<isa::source, 3>& sources;
  relay forwarded;
  /// Whether the source routes are compile-time constants.
  bool is_routed = false;
  bool empties_relay = false;

  HWY_INLINE void push(const lane_dwords& lanes) { forwarded.push(lanes); }
  HWY_INLINE const isa::micro_op* dispatch_next() const {
    if (relay_dword_count == 0 || HWY_UNLIKELY(!op.forwards_relay)) return isa::run_next(w, &op);
    return (empties_relay ? relay::empty() : forwarded).tail_call((&op + 1)->run_relayed, w, &op + 1);
  }
};

/// One host vector of a uniform source. A lane mask is expanded to each lane's sign bit.
template <bool IsMask>
HWY_INLINE host_vector broadcast_source(const isa::wave& w, const isa::source& from, unsigned dword_index,
                                        unsigned lane_base) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (IsMask) return mask_to_sign_bits(from.read_qword(w), lane_base);
#endif
  if constexpr (IsMask) return hn::VecFromMask(dword_tag, get_host_mask(from.read_qword(w), lane_base));
  // Only AVX-512 broadcasts a scalar register as quickly as a dword in memory.
  if constexpr (HWY_TARGET <= HWY_AVX3) return splat(from.read_dword(w, dword_index));
  return splat(w.file[from.offset + dword_index]) ^ splat(from.constant[dword_index]);
}

#if HWY_TARGET <= HWY_AVX3

/// The dwords of a source. With 32 host vector registers, they are never spilled.
template <unsigned DwordCount, bool IsMask = false>
class source_registers {
public:
  HWY_INLINE source_registers(const micro_op_context& context, const isa::source& from, isa::slot /*temp_slot*/) {
    HWY_UNROLL(4)
    for (unsigned dword_index = 0; dword_index < DwordCount; ++dword_index)
      read(context, from, dword_index).store(registers_[dword_index]);
  }
  HWY_INLINE source_registers(const micro_op_context& context, unsigned n)
      : source_registers(context, context.sources[n], 0) {}
  HWY_INLINE const lane_dwords& operator[](unsigned dword_index) const { return registers_[dword_index]; }

private:
  static HWY_INLINE four_host_vectors read(const micro_op_context& context, const isa::source& from,
                                           unsigned dword_index) {
    if constexpr (DwordCount <= 2) {
      if ((from.relayed & isa::source::get_latest_bit(dword_index)) != 0) return context.forwarded.front;
      if ((from.relayed & isa::source::get_earlier_bit(dword_index)) != 0) return context.forwarded.back;
      const auto broadcast = [&](unsigned lane_base)
                                 HWY_ATTR { return broadcast_source<IsMask>(context.w, from, dword_index, lane_base); };
      if (from.uniform) return {broadcast(0), broadcast(16), broadcast(32), broadcast(48)};
    }
    return four_host_vectors::load(context.w.get_vector_registers(from.offset)[dword_index]);
  }

  lane_dwords registers_[DwordCount];
};

#else

/// The dwords of a source. Only a routed micro-op holds them in registers: others broadcast a uniform source to
/// `temp_slot`.
template <unsigned DwordCount, bool IsMask = false>
class source_registers {
public:
  HWY_INLINE source_registers(const micro_op_context& context, const isa::source& from, isa::slot temp_slot)
      : has_local_copy_(DwordCount <= 2 && context.is_routed && (from.uniform || from.relayed != 0)) {
    if (has_local_copy_ && !from.uniform) context.forwarded.store_latest(local_copy_[0]);
    // A local variable, since the compiler would keep a member on the stack.
    lane_dwords* registers = context.w.get_vector_registers(from.offset);
    if (DwordCount <= 2 && from.uniform) {
      registers = context.w.get_vector_registers(temp_slot);
      HWY_UNROLL(2)
      for (unsigned dword_index = 0; dword_index < DwordCount; ++dword_index) {
        lane_dwords broadcast;
        HWY_UNROLL(8)
        for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
          hn::Store(broadcast_source<IsMask>(context.w, from, dword_index, lane_base), dword_tag,
                    &broadcast[lane_base]);
        copy(has_local_copy_ ? local_copy_[dword_index] : registers[dword_index], broadcast);
      }
    }
    registers_ = registers;
  }
  HWY_INLINE source_registers(const micro_op_context& context, unsigned n)
      : source_registers(context, context.sources[n], isa::slots::broadcast(n)) {}
  HWY_INLINE const lane_dwords& operator[](unsigned dword_index) const {
    return has_local_copy_ ? local_copy_[dword_index] : registers_[dword_index];
  }

private:
  lane_dwords local_copy_[DwordCount];
  bool has_local_copy_;
  lane_dwords* registers_;
};

#endif

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
