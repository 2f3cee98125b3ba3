// Reads a micro-op's sources as the parameters of a semantics function. Included once for each vector path.
#if defined(WAVE64_LANE_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_READER_INL_H
#undef WAVE64_LANE_READER_INL_H
#else
#define WAVE64_LANE_READER_INL_H
#endif

#include <wave64/models/execution/interpreter/half_vectors-inl.h>
#include <wave64/models/execution/interpreter/loop_variant.h>
#include <wave64/models/execution/interpreter/micro_op_context-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// If GCC knows that values fit in 16 bits, it packs them into narrower lanes and back.
HWY_INLINE u32 make_opaque(u32 value) {
  asm("" : "+r"(value));
  return value;
}

/// Reads parameter `N` of a semantics function for each lane.
template <class T, unsigned N>
struct lane_reader {
  static constexpr isa::operand_type type = isa::type_of<T>;
  source_registers<type.dwords()> registers;
  u32 shift;

  HWY_INLINE explicit lane_reader(const micro_op_context& context)
      : registers(context, N), shift(context.sources[N].get_half_shift()) {}

  HWY_INLINE lane_reader(const micro_op_context& context, const isa::source& from)
      : registers(context, from, 0), shift(0) {}

  HWY_INLINE T operator[](unsigned lane) const {
    const u32 low = registers[0][lane];
    if constexpr (std::same_as<T, isa::f16>) {
      return {low >> shift & 0xffff};
    } else if constexpr (std::same_as<T, isa::dword_pair>) {
      return {low, registers[1][lane]};
    } else if constexpr (std::same_as<T, isa::dword_quad>) {
      return {{low, registers[1][lane], registers[2][lane], registers[3][lane]}};
    } else if constexpr (std::is_arithmetic_v<T>) {
      return std::bit_cast<T>(low);
    } else {
      return {low};
    }
  }
};

template <class T, unsigned N>
struct lane_reader<isa::word<T>, N> : lane_reader<u32, N> {
  u32 extension_operand = make_opaque(std::is_signed_v<T> ? 16 : 0xffff);

  HWY_INLINE explicit lane_reader(const micro_op_context& context) : lane_reader<u32, N>(context) {}
  HWY_INLINE isa::word<T> operator[](unsigned lane) const {
    if constexpr (std::is_signed_v<T>) {
      return {static_cast<i32>(this->registers[0][lane] << (16 - this->shift)) >> extension_operand};
    } else {
      return {this->registers[0][lane] >> this->shift & extension_operand};
    }
  }
};

/// Two VGPRs as one 64-bit value for each lane. Compilers emit five times as many instructions to interleave them.
class lane_qwords {
public:
  HWY_INLINE u64 operator[](unsigned lane) const { return values_[lane]; }

  HWY_INLINE void set(const lane_dwords& low, const lane_dwords& high) {
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
#if HWY_TARGET <= HWY_AVX3
      const host_vector order =
          hn::ShiftRight<1>(hn::Iota(dword_tag, 0)) | hn::ShiftLeft<4>(hn::Iota(dword_tag, 0) & splat(1));
      for (unsigned half = 0; half < 2; ++half) {
        _mm512_store_si512(
            &values_[lane_base + 8 * half],
            _mm512_permutex2var_epi32(load_host_vector(low, lane_base).raw, (order + splat(8 * half)).raw,
                                      load_host_vector(high, lane_base).raw));
      }
#elif HWY_TARGET <= HWY_AVX2
      hn::StoreInterleaved2(load_host_vector(low, lane_base), load_host_vector(high, lane_base), dword_tag,
                            reinterpret_cast<u32*>(&values_[lane_base]));
#else
      for (unsigned lane = lane_base; lane < lane_base + host_vector_lanes; ++lane)
        values_[lane] = u64{high[lane]} << 32 | low[lane];
#endif
    }
  }

private:
  alignas(64) u64 values_[wave_size];
};

template <isa::qword_number T, unsigned N>
struct lane_reader<T, N> {
  lane_qwords joined;

  HWY_INLINE explicit lane_reader(const micro_op_context& context) { join(source_registers<2>(context, N)); }
  HWY_INLINE lane_reader(const micro_op_context& context, const isa::source& from) {
    join(source_registers<2>(context, from, 0));
  }
  HWY_INLINE T operator[](unsigned lane) const { return std::bit_cast<T>(joined[lane]); }

private:
  HWY_INLINE void join(const source_registers<2>& registers) { joined.set(registers[0], registers[1]); }
};

template <unsigned N>
struct lane_reader<isa::half, N> {
  lane_dwords widened;

  HWY_INLINE explicit lane_reader(const micro_op_context& context) {
    const lane_reader<isa::f16, N> bits(context);
    widen_lanes<wave_size>(widened.data(), bits.registers[0].data(), bits.shift);
  }
  HWY_INLINE isa::half operator[](unsigned lane) const { return {isa::from_bits<isa::f32>(widened[lane])}; }
};

template <class T, unsigned N>
  requires std::same_as<T, bool> || std::same_as<T, isa::carry_bit>
struct lane_reader<T, N> {
  source_registers<1, true> bits;

  /// For a fourth parameter.
  static constexpr isa::source vcc = isa::source::from_scalar(isa::scalar_id::vcc);

  HWY_INLINE explicit lane_reader(const micro_op_context& context)
      : bits(context, N < 3 ? context.sources[N % 3] : vcc, isa::slots::broadcast_mask) {}
  HWY_INLINE T operator[](unsigned lane) const {
    if constexpr (std::same_as<T, bool>) {
      return static_cast<i32>(bits[0][lane]) < 0;
    } else {
      return {bits[0][lane] >> 31};
    }
  }
};

/// Host vector units multiply only alternate lanes to 64 bits.
template <class T, unsigned Bits, unsigned N>
struct lane_reader<isa::high_product<T, Bits>, N> {
  lane_dwords high_dwords;

  HWY_INLINE explicit lane_reader(const micro_op_context& context) {
    const lane_reader<T, 0> a(context);
    const lane_reader<T, 1> b(context);
#if HWY_TARGET <= HWY_AVX2
    const hn::Rebind<T, host_vector_tag> element_tag;
    const auto load_factors = [&](const auto& from, unsigned lane_base) HWY_ATTR {
      return hn::ShiftRight<32 - Bits>(
          hn::ShiftLeft<32 - Bits>(hn::BitCast(element_tag, load_host_vector(from.registers[0], lane_base))));
    };
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      const auto x = load_factors(a, lane_base), y = load_factors(b, lane_base);
      const host_vector even = hn::BitCast(dword_tag, hn::MulEven(x, y));
      const host_vector odd = hn::BitCast(dword_tag, hn::MulEven(hn::Shuffle2301(x), hn::Shuffle2301(y)));
      hn::Store(hn::OddEven(odd, hn::Shuffle2301(even)), dword_tag, &high_dwords[lane_base]);
    }
#else
    for (unsigned lane = 0; lane < wave_size; ++lane)
      high_dwords[lane] = static_cast<u32>(isa::high_product<T, Bits>::compute(a[lane], b[lane]).value);
#endif
  }
  HWY_INLINE isa::high_product<T, Bits> operator[](unsigned lane) const { return {static_cast<T>(high_dwords[lane])}; }
};

template <unsigned N>
struct lane_reader<isa::uniform_dword, N> {
  u32 value;
  HWY_INLINE explicit lane_reader(const micro_op_context& context) : value(context.sources[N].read_dword(context.w)) {}
  HWY_INLINE isa::uniform_dword operator[](unsigned /*lane*/) const { return {value}; }
};

template <unsigned N>
struct lane_reader<isa::lane_number, N> {
  HWY_INLINE explicit lane_reader(const micro_op_context& /*context*/) {}
  HWY_INLINE isa::lane_number operator[](unsigned lane) const { return {lane}; }
};

template <class T, unsigned N>
  requires std::same_as<T, isa::immediate> || std::same_as<T, isa::wave_mode>
struct lane_reader<T, N> {
  u32 value;
  HWY_INLINE explicit lane_reader(const micro_op_context& context)
      : value(std::same_as<T, isa::immediate> ? context.op.immediate : context.w.mode.bits) {}
  HWY_INLINE T operator[](unsigned /*lane*/) const { return {value}; }
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
