#include <algorithm>
#include <map>
#include <numeric>
#include <sstream>

#include <fmt/core.h>

#include <wave64/tests/models/isa/values/buffer_formats.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/support/llvm_mc_process.h>

namespace wave64::test {
namespace {

bool is_signed_format(number_format number) {
  return number == number_format::snorm || number == number_format::sscaled || number == number_format::sint;
}

/// The 10-bit and 11-bit floats have a 5-bit exponent and no sign bit, so the format is one bit wider.
float_format get_stored_float_format(unsigned width) {
  return width < 16 ? float_format{width + 1, width - 5} : get_binary_format(width);
}

constexpr unsigned max_data_format = 14;

/// The component widths of each data format, parsed from LLVM's name for it. A name such as BUF_DATA_FORMAT_2_10_10_10
/// lists the components from the highest bits down: Mesa uses that one for R10G10B10A2.
std::map<unsigned, std::vector<unsigned>> query_component_widths() {
  std::string source;
  for (unsigned data = 1; data <= max_data_format; ++data)
    source += fmt::format("tbuffer_load_format_x v0, off, s[0:3], 0 format:{}\n", data);
  const process_result result = run_llvm_mc(target::gfx900, "-assemble", source);
  if (result.status != 0) throw std::runtime_error(result.errors);

  constexpr std::string_view prefix = "BUF_DATA_FORMAT";
  std::map<unsigned, std::vector<unsigned>> formats;
  std::istringstream lines(result.output);
  unsigned data = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("\ttbuffer")) continue;
    // LLVM omits the default format, BUF_DATA_FORMAT_8.
    const std::size_t offset = line.find(prefix);
    std::istringstream suffix(offset == std::string::npos ? "_8" : line.substr(offset + prefix.size()));
    std::vector<unsigned>& widths = formats[++data];
    for (unsigned width = 0; suffix.get() == '_' && suffix >> width;) widths.insert(widths.begin(), width);
  }
  return formats;
}

}  // namespace

const std::vector<unsigned>& buffer_format::get_widths() const {
  static const auto formats = query_component_widths();
  return formats.at(data);
}

unsigned buffer_format::get_byte_count() const {
  return std::accumulate(get_widths().begin(), get_widths().end(), 0U) / 8;
}

i128 buffer_format::unpack(i128 element, unsigned n, unsigned register_bits) const {
  const unsigned width = get_widths().at(n);
  const i128 bits = extract_field(element, std::accumulate(get_widths().begin(), get_widths().begin() + n, 0U), width);
  const i128 integer = is_signed_format(number) ? sign_extend(bits, width) : bits;
  const float_format& to = get_binary_format(register_bits);
  if (is_integer() || (number == number_format::floating_point && width == 32 && register_bits == 32))
    return integer & make_mask(register_bits);
  if (number == number_format::floating_point) return to.convert(get_stored_float_format(width), bits);
  const auto value = static_cast<double>(static_cast<i64>(integer));
  if (number > number_format::snorm) return to.round(value);
  return to.round(std::max(
      value / static_cast<double>(static_cast<i64>(make_mask(is_signed_format(number) ? width - 1 : width))), -1.0));
}

i128 buffer_format::pack(i128 value, unsigned n, unsigned register_bits) const {
  const unsigned width = get_widths().at(n);
  const float_format& from = get_binary_format(register_bits);
  if (is_integer()) return is_signed_format(number) ? sign_extend(value, register_bits) : value;
  if (number == number_format::floating_point)
    return width == 32 && register_bits == 32 ? value : get_stored_float_format(width).convert(from, value);
  if (from.is_nan(value)) return 0;
  const auto max_value = static_cast<double>(static_cast<i64>(make_mask(is_signed_format(number) ? width - 1 : width)));
  return std::llrint(std::clamp(from.to_double(value), is_signed_format(number) ? -1.0 : 0.0, 1.0) * max_value);
}

buffer_format sample_buffer_format(bool for_store, unsigned max_components) {
  using enum number_format;
  for (;;) {
    const buffer_format candidate{
        1 + random_below(max_data_format),
        choose_one({unorm, snorm, uscaled, sscaled, number_format::uint, sint, floating_point, floating_point})};
    const unsigned width = candidate.get_widths()[0];
    const bool supports_floats = width >= 16 || candidate.get_widths().size() == 3;
    const bool is_defined = candidate.number == floating_point ? supports_floats : candidate.is_integer() || width < 32;
    const bool is_scaled = candidate.number == uscaled || candidate.number == sscaled;
    if (is_defined && (!for_store || (!is_scaled && candidate.get_widths().size() <= max_components))) return candidate;
  }
}

}  // namespace wave64::test
