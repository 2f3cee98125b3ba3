// The features that distinguish the targets. Code calls `isa::has_feature`, and never compares targets.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

enum class feature : u8 {
  // Instruction set extensions, each with its encodings
  gfx8_instructions,  ///< With the VI encodings, SDWA, DPP and 16-bit arithmetic
  gfx9_instructions,
  gfx906_instructions,  ///< v_fmac_f32, v_xnor_b32, and v_fma_mix instead of v_mad_mix
  gfx908_instructions,  ///< Accumulating dot products, v_pk_fmac_f16, and floating-point adds in the L2
  gfx90a_instructions,
  gfx940_instructions,
  dot_instructions,
  matrix_instructions,  ///< MFMA and AccVGPRs
  mad_f32_instructions,
  ds_src2_instructions,
  image_instructions,
  graphics_instructions,  ///< Export, interpolation, and all sampling instructions but image_sample

  // Arithmetic
  integer_clamp,
  high_half_preservation,  ///< Enables the trait `preserves_other_half`
  min_max_denormal_mode,   ///< Minima and maxima follow MODE's denormal fields
  dot_denormal_flush,      ///< Dot products and MFMAs of 16-bit floats flush denormals
  aligned_matrix_sums,     ///< An MFMA aligns its products to one exponent, instead of adding them in pairs
  matrix_overflow_mode,    ///< FP16_OVFL saturates an MFMA's sums
  double_rate_matrix,      ///< For MFMAs of one block whose factors have 64 bits in each lane

  // Registers and the launch ABI
  unified_vector_registers,  ///< VGPRs and AccVGPRs share a file of 512, allocated in units of 8
  packed_work_item_ids,
  kernarg_preload,
  flat_scratch_pointer,      ///< FLAT_SCRATCH holds an address, not an offset and a size
  architected_flat_scratch,  ///< The hardware initialises FLAT_SCRATCH
  aperture_registers,
  fp16_overflow_mode,
  extended_vmcnt,      ///< 6 bits, not 4
  trap_address_sgprs,  ///< TBA and TMA are scalar operands, not hardware registers, and there are 12 TTMPs, not 16
  die_id_register,

  // Memory
  buffer_element_size,     ///< A buffer resource has an ELEMENT_SIZE field
  scope_bits,              ///< SC0, SC1 and NT replace GLC, SCC and SLC
  buffer_size_in_bytes,    ///< The record count of a linear buffer is in bytes, even if it has a stride
  extended_buffer_stride,  ///< With ADD_TID, DATA_FORMAT holds four more bits of the stride
  packed_d16,              ///< A register holds two D16 components
  lds_limit_in_m0,
  l2_atomic_denormal_mode,  ///< The L2's atomics follow MODE's denormal fields
  l2_f32_add_denormals,     ///< The L2's f32 add keeps denormals
  sram_ecc,
  xnack,

  // Hazards that need wait states
  vector_memory_sgpr_hazard,
  m0_message_hazard,
  m0_address_hazard,
  long_setreg_hazard,        ///< 2 wait states, not 1
  long_store_data_hazard,    ///< 2 wait states, not 1
  accumulator_move_hazards,  ///< AccVGPRs are written through the matrix unit
  dot_result_hazard,
  valu_forwarding_hazards,
  sgemm_hazards,  ///< MFMAs of f32 factors are a separate hazard class

  // Queues
  legacy_queues,  ///< 32-bit doorbells and DMA indices, rings that are mapped twice, and bare PM4 in an AQL slot
};

class feature_set {
public:
  constexpr feature_set() = default;
  constexpr feature_set(feature member)  // NOLINT(google-explicit-constructor)
      : bits_(u64{1} << static_cast<unsigned>(member)) {}

  constexpr bool contains_all(feature_set other) const { return (bits_ & other.bits_) == other.bits_; }
  constexpr bool contains_any(feature_set other) const { return (bits_ & other.bits_) != 0; }

  constexpr feature_set operator+(feature_set other) const { return feature_set(bits_ | other.bits_); }
  constexpr feature_set operator-(feature_set other) const { return feature_set(bits_ & ~other.bits_); }
  constexpr bool operator==(const feature_set& other) const { return bits_ == other.bits_; }

private:
  constexpr explicit feature_set(u64 bits) : bits_(bits) {}

  u64 bits_ = 0;
};

/// Each generation's features, as changes to the previous one's.
namespace generation {
inline constexpr feature_set gcn2 =
    feature_set(feature::mad_f32_instructions) + feature::ds_src2_instructions + feature::image_instructions +
    feature::graphics_instructions + feature::trap_address_sgprs + feature::buffer_element_size +
    feature::lds_limit_in_m0 + feature::l2_atomic_denormal_mode + feature::legacy_queues;
inline constexpr feature_set gcn3 = gcn2 - feature::l2_atomic_denormal_mode + feature::gfx8_instructions +
                                    feature::integer_clamp + feature::buffer_size_in_bytes +
                                    feature::extended_buffer_stride + feature::vector_memory_sgpr_hazard +
                                    feature::m0_message_hazard + feature::long_setreg_hazard;
inline constexpr feature_set gcn5 =
    gcn3 - feature::trap_address_sgprs - feature::buffer_element_size - feature::buffer_size_in_bytes -
    feature::lds_limit_in_m0 - feature::legacy_queues + feature::gfx9_instructions + feature::high_half_preservation +
    feature::min_max_denormal_mode + feature::flat_scratch_pointer + feature::aperture_registers +
    feature::fp16_overflow_mode + feature::extended_vmcnt + feature::packed_d16 + feature::xnack +
    feature::m0_address_hazard;
inline constexpr feature_set gcn5_1 =
    gcn5 + feature::gfx906_instructions + feature::dot_instructions + feature::sram_ecc;
inline constexpr feature_set cdna1 =
    gcn5_1 + feature::gfx908_instructions + feature::matrix_instructions + feature::accumulator_move_hazards;
inline constexpr feature_set cdna2 =
    cdna1 - feature::ds_src2_instructions - feature::graphics_instructions - feature::accumulator_move_hazards +
    feature::gfx90a_instructions + feature::dot_denormal_flush + feature::unified_vector_registers +
    feature::packed_work_item_ids + feature::kernarg_preload + feature::dot_result_hazard;
inline constexpr feature_set cdna3 =
    cdna2 - feature::mad_f32_instructions - feature::image_instructions - feature::dot_denormal_flush +
    feature::gfx940_instructions + feature::aligned_matrix_sums + feature::matrix_overflow_mode +
    feature::double_rate_matrix + feature::architected_flat_scratch + feature::die_id_register + feature::scope_bits +
    feature::l2_f32_add_denormals + feature::long_store_data_hazard + feature::valu_forwarding_hazards +
    feature::sgemm_hazards;
}  // namespace generation

}  // namespace wave64
