// The relay as eight host registers: two VGPRs on AVX-512, and one on AVX2. Included once for each vector path.
#if defined(WAVE64_RELAY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_RELAY_INL_H
#undef WAVE64_RELAY_INL_H
#else
#define WAVE64_RELAY_INL_H
#endif

#include <wave64/models/execution/ir/micro_op.h>
#include <wave64/tlm/host_simd/lane_vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX2

inline constexpr unsigned relay_dword_count = 8 / host_vectors_per_wave;
using relay_vector = std::conditional_t<relay_dword_count == 2, isa::avx512_vector, isa::avx2_vector>;

/// Compilers keep named members in registers more reliably than an array.
struct four_host_vectors {
  host_vector a, b, c, d;

  static HWY_INLINE four_host_vectors load(const lane_dwords& lanes, unsigned lane_base = 0) {
    return {load_host_vector(lanes, lane_base), load_host_vector(lanes, lane_base + host_vector_lanes),
            load_host_vector(lanes, lane_base + 2 * host_vector_lanes),
            load_host_vector(lanes, lane_base + 3 * host_vector_lanes)};
  }
  HWY_INLINE void store(lane_dwords& lanes, unsigned lane_base = 0) const {
    hn::Store(a, dword_tag, &lanes[lane_base]);
    hn::Store(b, dword_tag, &lanes[lane_base + host_vector_lanes]);
    hn::Store(c, dword_tag, &lanes[lane_base + 2 * host_vector_lanes]);
    hn::Store(d, dword_tag, &lanes[lane_base + 3 * host_vector_lanes]);
  }
};

struct relay {
  /// The latest and the previous VGPR value, or the two halves of a single one.
  four_host_vectors front, back;

  /// An empty relay is never read, so the registers can stay uninitialised.
  static HWY_INLINE relay empty() {
    relay_vector a, b, c, d, e, f, g, h;
    asm("" : "=v"(a), "=v"(b), "=v"(c), "=v"(d), "=v"(e), "=v"(f), "=v"(g), "=v"(h));
    return {{{a}, {b}, {c}, {d}}, {{e}, {f}, {g}, {h}}};
  }

  HWY_INLINE void push(const lane_dwords& lanes) {
    back = relay_dword_count == 2 ? front : four_host_vectors::load(lanes, wave_size - 4 * host_vector_lanes);
    front = four_host_vectors::load(lanes);
  }
  HWY_INLINE void store_latest(lane_dwords& lanes) const {
    front.store(lanes);
    if constexpr (relay_dword_count == 1) back.store(lanes, wave_size - 4 * host_vector_lanes);
  }

  HWY_INLINE const isa::micro_op* tail_call(isa::relay_handler next, isa::wave& w, const isa::micro_op* op) const {
#if HWY_TARGET <= HWY_AVX3
    const auto run = next.on_avx512;
#else
    const auto run = next.on_avx2;
#endif
    return run(w, op, front.a.raw, front.b.raw, front.c.raw, front.d.raw, back.a.raw, back.b.raw, back.c.raw,
               back.d.raw);
  }
};

#else

inline constexpr unsigned relay_dword_count = 0;

struct relay {
  static HWY_INLINE relay empty() { return {}; }
  HWY_INLINE void push(const lane_dwords& /*lanes*/) {}
  HWY_INLINE void store_latest(lane_dwords& /*lanes*/) const {}
  static HWY_INLINE const isa::micro_op* tail_call(isa::relay_handler /*next*/, isa::wave& w, const isa::micro_op* op) {
    return op->run(w, op);
  }
};

#endif

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
