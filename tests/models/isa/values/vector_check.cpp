// Operand and result processing, as the manuals describe it: DPP, SDWA, op_sel, signs, MODE, omod and clamp.
#include <algorithm>

#include <fmt/core.h>

#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/vector_check.h>

namespace wave64::test {
namespace {

/// The lane that `lane` reads, or -1.
int get_dpp_source(unsigned control, int lane) {
  const int n = static_cast<int>(control % 16), row = lane & ~15, column = lane & 15;
  if (control < 0x100) return (lane & ~3) + static_cast<int>(control >> (lane % 4 * 2) & 3);
  if (control < 0x110) return column + n < 16 ? lane + n : -1;
  if (control < 0x120) return column >= n ? lane - n : -1;
  if (control < 0x130) return row + (column + 16 - n) % 16;
  switch (control) {
  case 0x130: return lane < 63 ? lane + 1 : -1;
  case 0x134: return (lane + 1) % 64;
  case 0x138: return lane - 1;
  case 0x13c: return (lane + 63) % 64;
  case 0x140: return row + 15 - column;
  case 0x141: return (lane & ~7) + 7 - lane % 8;
  case 0x142: return lane > 15 ? row - 1 : lane;
  case 0x143: return lane > 31 ? 31 : lane;
  default: return row + n;
  }
}

unsigned get_select_offset(unsigned select) { return select < 4 ? 8 * select : select == 5 ? 16 : 0; }
unsigned get_select_width(unsigned select) { return select < 4 ? 8 : select < select_dword ? 16 : 32; }

class form_model {
public:
  form_model(const vector_operation& operation, const vector_form& form, target machine, const test_state& before)
      : operation_(operation), form_(form), traits_(operation.reference.traits), before_(before) {
    if (machine < target::gfx900 && has_trait(preserves_denormals_before_gfx9)) traits_ |= preserves_denormals;
    x_.mnemonic = &operation.mnemonic;
    x_.machine = machine;
    x_.mode = before.mode;
    x_.op_sel = form.op_sel;
    x_.clamp = form.clamp && machine >= target::gfx803;
    x_.width = operation.width;
    x_.f = get_binary_format(operation.width);
    x_.rounding = get_rounding_mode(before.mode, operation.result.is_float() ? operation.result.get_bit_width() : 32);
  }

  /// Where an approximation has several valid results, this selects the one in `actual`.
  test_state compute_expected(const test_state& actual) {
    test_state expected = before_;
    lane_mask flags = 0;
    const unsigned dword_count = operation_.get_dword_count(operation_.result);
    for (const unsigned lane : lanes_of(before_.get_mask(exec))) {
      if (!is_written(lane)) continue;
      const i128 actual_value = actual.get_vectors(form_.destination, dword_count, lane);
      const double error_margin = operation_.reference.ulp_bound - 0.5;
      i128 written = 0;
      for (const double margin_fraction : {0.0, 1.0, -1.0, 0.5, -0.5, 0.0}) {
        x_.error = margin_fraction * error_margin;
        written = compute_register_value(lane) & make_mask(32 * dword_count);
        if (written == actual_value || error_margin < 0) break;
      }
      if (!operation_.result.is_mask()) expected.set_vectors(form_.destination, dword_count, lane, written);
      flags |= flag_ ? lane_bit(lane) : 0;
      const bool has_flag = operation_.result.is_mask() || operation_.has_carry;
      const bool flag_differs = has_flag && flag_ != has_lane(actual.get_mask(form_.mask_destination), lane);
      if (note.empty() && (flag_differs || (!operation_.result.is_mask() && written != actual_value))) {
        note = fmt::format("lane {} had {:#x}, {:#x}, {:#x}", lane, static_cast<u64>(x_.a), static_cast<u64>(x_.b),
                           static_cast<u64>(x_.c));
      }
    }
    if (operation_.result.is_mask() || operation_.has_carry) expected.set_scalars(form_.mask_destination, 2, flags);
    if (matches(operation_.mnemonic, "v_cmps?x_.*")) expected.set_scalars(exec, 2, flags);
    return expected;
  }

  std::string note;

private:
  bool has_trait(unsigned trait) const { return (traits_ & trait) != 0; }

  bool has_dpp_source(unsigned lane) const {
    const int from = get_dpp_source(form_.dpp_control, static_cast<int>(lane));
    return from >= 0 && has_lane(before_.get_mask(exec), static_cast<unsigned>(from));
  }

  bool is_written(unsigned lane) const {
    return form_.kind != form_kind::dpp ||
           (has_lane(form_.row_mask, lane / 16) && has_lane(form_.bank_mask, lane / 4 % 4) &&
            (form_.bound_control || has_dpp_source(lane)));
  }

  i128 fetch_source(unsigned n, unsigned lane) const {
    const source_form& source = form_.sources[n];
    const unsigned dword_count = operation_.get_dword_count(operation_.sources[n]);
    if (source.kind == source_kind::sgpr) return before_.get_scalars(source.index, dword_count);
    if (source.kind != source_kind::vgpr) return source.constant;
    if (form_.kind != form_kind::dpp || n != 0) return before_.get_vectors(source.index, dword_count, lane);
    if (!has_dpp_source(lane)) return 0;
    return before_.get_vectors(source.index, dword_count,
                               static_cast<unsigned>(get_dpp_source(form_.dpp_control, static_cast<int>(lane))));
  }

  i128 flush_input(i128 value, unsigned bits) const {
    const bool preserves_denormals = !has_trait(flushes_denormals) &&
                                     (has_trait(accepts_input_denormals) || preserves_input_denormals(x_.mode, bits));
    return preserves_denormals ? value : get_binary_format(bits).flush_denormal(value);
  }

  i128 read_input(unsigned n, unsigned lane, bool is_high) const {
    if (n >= form_.sources.size()) return 0;
    const source_form& source = form_.sources[n];
    const value_type type = operation_.sources[n];
    if (type.is_mask()) return has_lane(before_.get_mask(source.index), lane);
    const unsigned bits = type.get_bit_width();
    const bool is_vop3p = form_.kind == form_kind::vop3p;
    i128 value = fetch_source(n, lane);
    if (source.select != select_dword) {
      value = extract_field(value, get_select_offset(source.select), get_select_width(source.select));
      if (source.sext) value = sign_extend(value, get_select_width(source.select));
    }
    if (operation_.mixed && has_lane(form_.op_sel_hi, n)) {
      value = binary32.convert(binary16, flush_input(extract_field(value, has_lane(form_.op_sel, n) ? 16 : 0, 16), 16));
    } else if (operation_.packed) {
      value >>= (is_vop3p ? has_lane(is_high ? form_.op_sel_hi : form_.op_sel, n) : is_high) ? bits : 0;
    } else if (is_vop3p && type.is_pair()) {
      value = extract_field(value, has_lane(form_.op_sel, n) ? 16 : 0, 16) |
              extract_field(value, has_lane(form_.op_sel_hi, n) ? 16 : 0, 16) << 16;
    } else if (bits == 16 && has_lane(form_.op_sel, n)) {
      value >>= 16;
    }
    value &= make_mask(bits);

    const i128 sign = i128{1} << (bits - 1);
    if (type.letter == 'H')
      return value ^ (has_lane(form_.neg_lo, n) ? 0x8000 : 0) ^ (has_lane(form_.neg_hi, n) ? sign : 0);
    if (source.abs) value &= ~sign;
    if (source.neg || has_lane(is_high ? form_.neg_hi : form_.neg_lo, n)) value ^= sign;
    return type.is_float() ? flush_input(value, bits) : type.is_signed() ? sign_extend(value, bits) : value;
  }

  /// Outside IEEE mode, a NaN result that comes from a source is that source, not quieted.
  i128 restore_signalling_nan(const float_format& f, i128 value) const {
    if ((x_.mode & ieee_mode) != 0 || has_trait(ignores_ieee_mode)) return value;
    const std::array sources{x_.a, x_.b, x_.c};
    for (unsigned n = 0; n < operation_.sources.size(); ++n) {
      const bool has_result_type = operation_.sources[n].letter == operation_.result.letter;
      if (has_result_type && f.is_nan(sources.at(n)) && (sources.at(n) | f.get_quiet_bit()) == value)
        return sources.at(n);
    }
    return value;
  }

  /// `value` is not a NaN.
  i128 apply_omod(const float_format& f, i128 value, mpfr_rnd_t rounding) const {
    if (f.get_exponent(value) == 0) return 0;
    if (form_.omod == 3 && f.get_exponent(value) == 1) return value & f.get_sign_bit();
    return f.multiply(value, f.round(std::array{1.0, 2.0, 4.0, 0.5}.at(form_.omod)), rounding);
  }

  i128 apply_float_modifiers(i128 value) {
    const float_format& f = get_binary_format(operation_.result.get_bit_width());
    const bool saturates_f16 = f.width == 16 && (x_.mode & fp16_overflow_mode) != 0;
    value = restore_signalling_nan(f, value);
    if (saturates_f16 && f.is_infinite(value)) {
      lane_inputs toward_zero = x_;
      toward_zero.rounding = toward_zero.approximation_rounding = MPFR_RNDZ;
      value = operation_.reference.compute(toward_zero);
    }
    const bool mode_flushes = !preserves_output_denormals(x_.mode, f.width);
    if (has_trait(flushes_denormals)) value = f.flush_denormal(value);
    const bool allows_omod = (mode_flushes || has_trait(scales_in_every_denormal_mode)) && (x_.mode & ieee_mode) == 0;
    if (form_.omod != 0 && allows_omod && !f.is_nan(value))
      value = apply_omod(f, value, saturates_f16 ? MPFR_RNDZ : x_.rounding);
    if (mode_flushes && !has_trait(produces_denormals)) value = f.flush_denormal(value);
    if (!form_.clamp) return value;
    if (f.is_nan(value)) return (x_.mode & dx10_clamp_mode) != 0 ? 0 : value;
    return f.to_double(value) <= 0 ? 0 : f.to_double(value) > 1 ? f.round(1.0) : value;
  }

  i128 compute_element(unsigned lane, bool is_high) {
    x_.a = read_input(0, lane, is_high);
    x_.b = read_input(1, lane, is_high);
    x_.c = read_input(2, lane, is_high);
    const value_type type = operation_.result;
    const unsigned bits = type.get_bit_width();
    const i128 value = operation_.reference.compute(x_);
    flag_ = bits < 128 && extract_field(value, type.is_mask() ? 0 : bits, 1) != 0;
    if (type.is_float()) return apply_float_modifiers(value & make_mask(bits));
    if (!x_.clamp || !has_trait(saturates)) return value & make_mask(bits);
    return (type.is_signed() ? std::clamp(value, ~make_mask(bits - 1), make_mask(bits - 1))
                             : std::clamp(value, i128{0}, make_mask(bits))) &
           make_mask(bits);
  }

  i128 compute_register_value(unsigned lane) {
    x_.lane = lane;
    x_.vcc = has_lane(before_.get_mask(vcc), lane);
    x_.old = before_.v[form_.destination][lane];
    const unsigned bits = operation_.result.get_bit_width();
    const i128 value = compute_element(lane, false);
    if (operation_.packed) return value | compute_element(lane, true) << bits;
    if (form_.kind == form_kind::sdwa && bits <= 32) {
      const unsigned start = get_select_offset(form_.destination_select),
                     size = get_select_width(form_.destination_select);
      if (form_.dst_unused == 1) return sign_extend(value, size) << start;
      return insert_field(form_.dst_unused == 2 ? x_.old : 0, start, size, value);
    }
    if (bits != 16) return value;
    if (has_lane(form_.op_sel, 3) || (operation_.mixed && x_.mnemonic_contains("mixhi")))
      return insert_field(x_.old, 16, 16, value);
    return insert_field(has_trait(preserves_half) && x_.machine >= target::gfx900 ? x_.old : 0, 0, 16, value);
  }

  const vector_operation& operation_;
  const vector_form& form_;
  unsigned traits_;
  const test_state& before_;
  lane_inputs x_;
  bool flag_ = false;
};

/// Every field of the registers that an instruction might select holds a sample of the type.
i128 sample_operand(const vector_operation& operation, value_type type, bool is_normal) {
  if (type.letter == 'H' || (operation.mixed && chance_one_in(2))) type = {'h'};
  const unsigned bits = type.get_bit_width();
  i128 value = 0;
  for (unsigned bit_offset = 0; bit_offset < 32 * operation.get_dword_count(type); bit_offset += bits) {
    const i128 element = !type.is_float() ? (is_normal ? random_below(32) : sample_integer(bits))
                                          : (is_normal ? sample_normal_float : sample_float)(get_binary_format(bits));
    value |= element << bit_offset;
  }
  return value;
}

/// Equal and neighbouring operands, and sums that cancel, are rare among independent samples.
void relate_operands(const vector_operation& operation, std::array<i128, 3>& values) {
  const value_type type = operation.sources[0];
  if (operation.mnemonic.starts_with("v_div_scale")) {
    // v_div_fixup overrides whatever an infinite divisor gives.
    if (get_binary_format(type.get_bit_width()).is_infinite(values[1])) --values[1];
    values[0] = values.at(1 + random_below(2));
  } else if (chance_one_in(6)) {
    values.at(1 + random_below(2)) = values[0] ^ choose_one<i128>({0, 0, 1, i128{1} << (type.get_bit_width() - 1)});
  } else if (type.is_float() && operation.sources.size() == 3 && chance_one_in(6)) {
    const float_format& f = get_binary_format(type.get_bit_width());
    values[2] =
        f.multiply(values[0] & make_mask(f.width), values[1] & make_mask(f.width), MPFR_RNDN) ^ f.get_sign_bit();
  }
}

}  // namespace

test_state sample_vector_state(const vector_operation& operation, const vector_form& form, lane_mask lanes,
                               lane_mask edge_lanes) {
  test_state result = make_random_state();
  result.set_scalars(exec, 2, lanes);
  if (chance_one_in(4)) result.set_scalars(vcc, 2, choose_one({lane_mask{0}, all_lanes, ~lanes}));
  for (const unsigned lane : lanes_of(lanes)) {
    std::array<i128, 3> values{};
    for (unsigned n = 0; n < form.sources.size(); ++n) {
      if (!operation.sources[n].is_mask())
        values.at(n) = sample_operand(operation, operation.sources[n], !has_lane(edge_lanes, lane));
    }
    relate_operands(operation, values);
    for (unsigned n = 0; n < form.sources.size(); ++n) {
      const source_form& source = form.sources[n];
      const unsigned dword_count = operation.get_dword_count(operation.sources[n]);
      if (source.kind == source_kind::vgpr) result.set_vectors(source.index, dword_count, lane, values.at(n));
      if (source.kind == source_kind::sgpr && !operation.sources[n].is_mask())
        result.set_scalars(source.index, dword_count, values.at(n));
    }
  }
  return result;
}

void check_vector_form(check_suite& checks, const vector_operation& operation, const vector_form& form,
                       const test_state& before) {
  const test_state actual = checks.run_current(before);
  form_model model(operation, form, checks.machine, before);
  checks.expect_state(before, actual, model.compute_expected(actual), [&] { return model.note; });
}

}  // namespace wave64::test
