#include <algorithm>

#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>
#include <wave64/tests/models/isa/values/vector_form.h>

namespace wave64::test {
namespace {

const lane_reference* find_reference(const std::string& mnemonic) {
  static const std::array tables{get_integer_references(), get_float_references(), get_function_references(),
                                 get_conversion_references()};
  static std::map<std::string, const lane_reference*> cache;
  if (cache.contains(mnemonic)) return cache[mnemonic];
  for (const auto& table : tables) {
    for (const lane_reference& reference : table) {
      if (matches(mnemonic, reference.pattern)) return cache[mnemonic] = &reference;
    }
  }
  return nullptr;
}

/// An inline constant has the operand's type. In a pair of 16-bit elements, an integer fills all 32 bits.
void choose_constant(source_form& source, value_type type, target machine, bool allows_literal) {
  source.kind = source_kind::inline_constant;
  const unsigned bits = type.letter == 'H' ? 16 : type.get_bit_width();
  if (allows_literal && chance_one_in(2)) {
    source.kind = source_kind::literal;
    // Three fixed bits distinguish it from every inline constant.
    const i128 literal = (type.letter == 'd' ? sample_float(binary64) >> 32
                          : type.is_float()  ? sample_float(get_binary_format(bits))
                                             : sample_integer(std::min(type.get_bit_width(), 32U)));
    const i128 distinct = insert_field(literal, 6, 3, 5);
    source.spelling = std::to_string(static_cast<u32>(distinct));
    source.constant = type.letter == 'd' ? distinct << 32 : type.letter == 'I' ? sign_extend(distinct, 32) : distinct;
  } else if (chance_one_in(2) || (bits == 16 && !type.is_float())) {
    source.constant = choose_one({-16, -1, 0, 0, 1, 64, static_cast<int>(random_below(81)) - 16});
    source.spelling = std::to_string(static_cast<int>(source.constant));
  } else if (machine != target::gfx701 && chance_one_in(9)) {
    source.constant = bits == 16 ? 0x3118 : bits == 32 ? 0x3e22f983 : 0x3fc45f306dc9c882;
    source.spelling = bits == 64 ? "0.15915494309189532" : "0.15915494";
  } else {
    const double number = choose_one({0.5, 1.0, 2.0, 4.0}) * choose_one({1, -1});
    source.constant = get_binary_format(bits).round(number);
    source.spelling = std::to_string(number);
  }
}

/// The constant bus carries one SGPR or literal, and a lane mask counts as one.
void choose_sources(vector_form& form, const vector_operation& operation, target machine, unsigned variations) {
  const bool is_long = form.kind != form_kind::e32;
  bool bus_is_free =
      operation.roles.find_first_of("cK") == std::string::npos && !matches(operation.mnemonic, "v_div_fmas.*");
  const unsigned uniform_index = is_long ? random_below(operation.roles.find_last_not_of("cD") + 1) : 0;
  for (unsigned n = 0; n < operation.sources.size(); ++n) {
    source_form& source = form.sources.emplace_back();
    const value_type type = operation.sources[n];
    source.index = 4 + 4 * n;
    if (type.is_mask()) {
      source.kind = source_kind::sgpr;
      source.index = form.kind == form_kind::e64 && !chance_one_in(3) ? 24 : vcc;
    } else if (operation.roles[n] == 'K') {
      while (source.kind != source_kind::literal) choose_constant(source, type, machine, true);
    } else if (operation.roles[n] == 'D' || type.letter == 'Q') {
      continue;
    } else if ((variations & scalar_source) != 0 && n == uniform_index && bus_is_free) {
      source.kind = source_kind::sgpr;
      bus_is_free = false;
    } else if ((variations & constant_source) != 0 && (n == uniform_index || (is_long && chance_one_in(3)))) {
      choose_constant(source, operation.mixed ? value_type{'h'} : type, machine, !is_long && bus_is_free);
    }
  }
}

void choose_modifiers(vector_form& form, const vector_operation& operation, target machine, unsigned variations) {
  const bool is_vop3p = form.kind == form_kind::vop3p;
  for (unsigned n = 0; n < form.sources.size(); ++n) {
    source_form& source = form.sources[n];
    const value_type type = operation.sources[n];
    if (is_vop3p && (!operation.mixed || source.kind == source_kind::inline_constant)) form.op_sel_hi |= 1U << n;
    if (type.is_mask() || operation.roles[n] == 'D') continue;
    const bool is_float =
        type.is_float() || (type.letter == 'H' && is_vop3p) || (operation.reference.traits & sign_modifiers) != 0;
    if ((variations & sign_variation) != 0 && is_float) {
      const bool has_fields = is_vop3p && !operation.mixed;
      form.neg_lo |= has_fields ? random_below(2) << n : 0;
      form.neg_hi |= has_fields ? random_below(2) << n : 0;
      source.neg = !has_fields && chance_one_in(2);
      source.abs = !has_fields && !operation.has_carry && chance_one_in(2);
    }
    if (form.kind == form_kind::sdwa) {
      source.select = random_below(select_dword + 1);
      source.sext = !is_float && !operation.mnemonic.ends_with('8') && chance_one_in(2);
    }
    if (source.kind == source_kind::inline_constant) {
      // The manuals do not say what a constant's second dword holds. Compilers read only the first.
      if (operation.packed && type.get_bit_width() == 32) form.op_sel_hi &= ~(1U << n);
    } else if ((variations & half_selects) != 0 &&
               (is_vop3p ? operation.packed || operation.mixed || (type.is_pair() && machine < target::gfx942)
                         : type.get_bit_width() == 16)) {
      form.op_sel |= random_below(2) << n;
      if (is_vop3p) form.op_sel_hi ^= random_below(2) << n;
    }
  }
  if ((variations & half_selects) != 0 && !is_vop3p && operation.result.get_bit_width() == 16)
    form.op_sel |= random_below(2) << 3;
  if ((variations & half_selects) != 0 && operation.mnemonic.starts_with("v_cvt_sr"))
    form.op_sel = random_below(4) << 2;
  form.clamp = (variations & clamping) != 0;
  form.omod = (variations & output_scale) != 0 && operation.result.is_float() && !is_vop3p ? 1 + random_below(3) : 0;
}

}  // namespace

unsigned value_type::get_bit_width() const {
  switch (letter) {
  case 'c': return 1;
  case 'w':
  case 's':
  case 'h': return 16;
  case 'U':
  case 'I':
  case 'd': return 64;
  case 'Q': return 128;
  default: return 32;
  }
}

std::pair<unsigned, value_type> parse_mnemonic_type(const std::string& mnemonic) {
  const std::size_t digits = mnemonic.find_last_not_of("0123456789") + 1;
  const auto width = static_cast<unsigned>(std::stoul(mnemonic.substr(digits)));
  const char kind = mnemonic[digits - 1];
  return {width, {(kind == 'f' ? "hfd" : kind == 'i' ? "siI" : "wuU")[width == 16 ? 0 : width == 64 ? 2 : 1]}};
}

bool vector_operation::uses_floats() const {
  return result.is_float() || std::ranges::any_of(sources, &value_type::is_float);
}

std::optional<vector_operation> find_operation(const std::string& mnemonic, target machine) {
  // gfx9 renamed the instructions with a carry.
  const bool had_carry = machine < target::gfx900 && matches(mnemonic, "v_(addc?|subb?(rev)?)_[iu]32");
  const lane_reference* reference =
      find_reference(had_carry ? mnemonic.substr(0, mnemonic.size() - 3) + "co_u32" : mnemonic);
  if (reference == nullptr) return std::nullopt;

  vector_operation operation{mnemonic, *reference};
  const auto [width, type] = parse_mnemonic_type(mnemonic);
  const char mnemonic_letter = type.letter;
  operation.width = width;
  const std::string signature = reference->signature;
  operation.result = {signature[0] == 'T' ? mnemonic_letter : signature[0]};
  operation.has_carry = signature[1] == 'c';
  operation.roles = signature.substr(signature.find('=') + 1);
  for (const char role : operation.roles)
    operation.sources.push_back({role == 'T' || role == 'K' ? mnemonic_letter
                                 : role == 'D'              ? operation.result.letter
                                                            : role});
  operation.packed = mnemonic.starts_with("v_pk_");
  operation.mixed = mnemonic.find("_mix") != std::string::npos;
  return operation;
}

std::vector<unsigned> get_dpp_controls() {
  std::vector<unsigned> controls{0x130, 0x134, 0x138, 0x13c, 0x140, 0x141, 0x142, 0x143};
  for (unsigned control = 0; control < 0x160; ++control) {
    if (control < 0x100 || control >= 0x150 || (control < 0x130 && control % 16 != 0)) controls.push_back(control);
  }
  return controls;
}

vector_form sample_form(const vector_operation& operation, target machine, form_kind kind, unsigned variations) {
  vector_form form;
  form.kind = kind;
  choose_sources(form, operation, machine, variations);
  choose_modifiers(form, operation, machine, variations);
  // The SI layout of VOP3b has no clamp bit, although LLVM accepts the modifier.
  if (machine == target::gfx701 && operation.has_carry) form.clamp = false;
  // On hardware, these write part of their result before they have read all their sources.
  const bool may_overlap = operation.mnemonic.find("qsad") == std::string::npos;
  form.destination = may_overlap && chance_one_in(3) ? 4 + 4 * random_below(form.sources.size()) : 16;
  if (operation.roles.back() == 'D') form.sources.back().index = form.destination = 16;
  const bool has_explicit_mask =
      kind == form_kind::e64 || (kind == form_kind::sdwa && operation.result.is_mask() && machine >= target::gfx900);
  if (has_explicit_mask) form.mask_destination = choose_one({vcc, 4U, 20U, 24U});

  if (kind == form_kind::sdwa && !operation.result.is_mask() && !operation.mnemonic.ends_with('8')) {
    form.destination_select = operation.roles.back() == 'D' ? select_dword : random_below(select_dword + 1);
    form.dst_unused = random_below(3);
  }
  if (kind == form_kind::dpp) {
    static const std::vector<unsigned> controls = get_dpp_controls();
    const unsigned shift = 1 + random_below(15);
    form.dpp_control =
        operation.get_dword_count(operation.sources[0]) == 2 || operation.get_dword_count(operation.result) == 2
            ? 0x150 + random_below(16)
            : choose_one({random_below(256), 0x100 + shift, 0x110 + shift, 0x120 + shift, controls[random_below(8)]});
    form.row_mask = chance_one_in(2) ? 15 : random_below(16);
    form.bank_mask = chance_one_in(2) ? 15 : random_below(16);
    form.bound_control = chance_one_in(2);
  }
  return form;
}

}  // namespace wave64::test
