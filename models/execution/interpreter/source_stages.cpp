#include <wave64/models/execution/interpreter/permute.h>
#include <wave64/models/execution/interpreter/sdwa_select.h>
#include <wave64/models/execution/interpreter/source_stages.h>
#include <wave64/models/execution/interpreter/stages.h>
#include <wave64/models/isa/floats.h>

namespace wave64::isa {
namespace {

bool is_bit_set(u8 bits, unsigned n) { return (bits >> n & 1) != 0; }

/// Applies the source stages to one source.
class source_stager {
public:
  source_stager(micro_op_builder& builder, fused_stage fused, unsigned n)
      : builder_(builder),
        fused_(fused),
        modifiers_(builder.get_decoded().vector),
        operand_(builder.get_decoded().sources.at(n)),
        n_(n),
        bit_width_(builder.get_definition().sources.at(n).bits),
        value_(builder.read_source(n)) {}

  source apply_stages(unsigned element) {
    const instruction_definition& definition = builder_.get_definition();
    const operand_type type = definition.sources.at(n_);
    if (!type || type.kind == number::condition) return value_;
    if (modifiers_.form == vector_form::dpp && n_ == 0) value_ = begin_dpp(builder_, value_, operand_.dwords());

    if (definition.has(mixed)) {
      apply_mixed_modifiers();
    } else if (fused_ == fused_stage::packed_elements) {
      if (definition.format == encoding::vop3p) arrange_packed_pair({type.kind, 16, 2});
    } else if (definition.has(packed)) {
      const bool has_fields = definition.format == encoding::vop3p;
      select_element(has_fields ? is_bit_set(element == 0 ? modifiers_.op_sel : modifiers_.op_sel_hi, n_)
                                : element != 0);
      if (type.is_real())
        apply_sign_modifiers(operand_.abs,
                             operand_.neg || is_bit_set(element == 0 ? modifiers_.neg_lo : modifiers_.neg_hi, n_));
    } else if (definition.format == encoding::vop3p) {
      arrange_packed_pair(type);
    } else {
      apply_sdwa_select();
      if (bit_width_ == 16 && is_bit_set(modifiers_.op_sel, n_)) value_.high_half = true;
      if (type.is_real() || definition.has(float_modifiers)) apply_sign_modifiers(operand_.abs, operand_.neg);
    }
    if (type.is_real() && type.elements == 1) flush_input();
    return value_;
  }

private:
  slot get_temporary_slot() const { return slots::staged(n_); }

  void add_stage(const path_handlers& stage, u32 immediate = 0) {
    builder_.add(stage, get_temporary_slot(), {value_}, immediate);
    value_ = source::from_vector(get_temporary_slot());
  }

  void select_element(bool high) {
    if (bit_width_ == 16) {
      value_.high_half = high;
    } else {
      value_ = value_.get_pair_element(high ? 1 : 0);
    }
  }

  void apply_sdwa_select() {
    if (operand_.select == sdwa_select::dword || fused_ == fused_stage::sdwa_source_select) return;
    if (bit_width_ == 16 && (operand_.select == sdwa_select::word0 || operand_.select == sdwa_select::word1)) {
      value_.high_half = operand_.select == sdwa_select::word1;
    } else {
      add_stage(operand_.sext ? stages.extract_signed_field : stages.extract_field,
                encode_sdwa_select(operand_.select));
    }
  }

  void apply_sign_modifiers(bool abs, bool neg) {
    const unsigned sign_dword_index = bit_width_ == 64 ? 1 : 0;
    const u32 sign = bit_width_ == 16 ? 0x8000U << value_.get_half_shift() : 0x80000000;
    if (!abs && !neg) return;
    if (value_.is_constant() || (value_.uniform && !abs)) {
      u32& word = value_.constant.at(sign_dword_index);
      word = (abs ? word & ~sign : word) ^ (neg ? sign : 0);
      return;
    }
    const path_handlers& stage = !abs ? stages.flip_sign : neg ? stages.set_sign : stages.clear_sign;
    if (sign_dword_index == 1) builder_.add(stages.move, get_temporary_slot(), {value_.get_pair_element(0)});
    builder_.add(stage, static_cast<slot>(get_temporary_slot() + sign_dword_index * wave_size),
                 {value_.get_pair_element(sign_dword_index)}, sign);
    value_ = {.offset = get_temporary_slot(), .uniform = false, .high_half = value_.high_half};
  }

  bool is_normal_constant() const {
    const u64 bits = std::bit_cast<u64>(value_.constant) >> value_.get_half_shift();
    const u64 exponent = bit_width_ == 16   ? layout<f16>::infinity
                         : bit_width_ == 32 ? layout<f32>::infinity
                                            : layout<f64>::infinity;
    return value_.is_constant() && (bits == 0 || (bits & exponent) != 0);
  }

  void flush_input() {
    if (follows_denormal_mode(builder_, ignores_input_denormal_mode) &&
        flushes_input(builder_.mode.get_denormal_mode(bit_width_)) && !is_normal_constant() &&
        fused_ != fused_stage::denormal_flush) {
      add_stage(stages.get_float_stages(bit_width_).flush);
    }
  }

  /// neg_hi means abs here.
  void apply_mixed_modifiers() {
    if (is_bit_set(modifiers_.op_sel_hi, n_)) {
      bit_width_ = 16;
      select_element(is_bit_set(modifiers_.op_sel, n_));
    }
    apply_sign_modifiers(is_bit_set(modifiers_.neg_hi, n_), is_bit_set(modifiers_.neg_lo, n_));
  }

  /// If a micro-op reads both elements at once, op_sel needs a stage that rearranges them.
  void arrange_packed_pair(operand_type type) {
    const bool low = is_bit_set(modifiers_.op_sel, n_);
    const bool high = is_bit_set(modifiers_.op_sel_hi, n_);
    if (type.bits == 16 && type.elements == 2 && (low || !high)) {
      const auto get_word_select = [](bool is_high) { return is_high ? sdwa_select::word1 : sdwa_select::word0; };
      add_stage(stages.extract_words,
                encode_sdwa_select(get_word_select(low), 0) | encode_sdwa_select(get_word_select(high), 1));
    }
    const u32 low_sign = is_bit_set(modifiers_.neg_lo, n_) ? (type.elements == 2 ? 0x8000 : 0x80000000) : 0;
    const u32 high_sign = is_bit_set(modifiers_.neg_hi, n_) && type.elements == 2 ? 0x80000000 : 0;
    if (type.is_real() && (low_sign | high_sign) != 0) add_stage(stages.flip_sign, low_sign | high_sign);
  }

  micro_op_builder& builder_;
  fused_stage fused_;
  const vector_modifiers& modifiers_;
  const operand& operand_;
  unsigned n_;
  unsigned bit_width_;
  source value_;
};

}  // namespace

std::array<source, 3> stage_sources(micro_op_builder& builder, fused_stage fused, unsigned element) {
  const auto stage_source = [&](unsigned n) { return source_stager(builder, fused, n).apply_stages(element); };
  return {stage_source(0), stage_source(1), stage_source(2)};
}

}  // namespace wave64::isa
