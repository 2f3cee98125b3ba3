#include <algorithm>
#include <cmath>
#include <cstring>

#include <wave64/models/isa/floats.h>
#include <wave64/platform/job/element_type.h>

namespace wave64 {
namespace {

template <class T>
T load_element(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

template <class T>
constexpr element_type make_element_type(std::string_view name) {
  return {name,
          sizeof(T),
          std::is_floating_point_v<T>,
          static_cast<element_value>(std::numeric_limits<T>::lowest()),
          static_cast<element_value>(std::numeric_limits<T>::max()),
          [](const std::byte* element) { return static_cast<element_value>(load_element<T>(element)); },
          [](element_value value, std::byte* element) {
            const auto narrowed = static_cast<T>(value);
            std::memcpy(element, &narrowed, sizeof narrowed);
          },
          [](const std::byte* element) { return fmt::format("{}", +load_element<T>(element)); }};
}

float load_half(const std::byte* element) { return isa::widen({load_element<u16>(element)}); }

constexpr element_type half_type{
    "f16",
    sizeof(u16),
    true,
    -65504,
    65504,
    [](const std::byte* element) { return static_cast<element_value>(load_half(element)); },
    [](element_value value, std::byte* element) {
      const auto bits = static_cast<u16>(isa::to_f16(static_cast<double>(value)).bits);
      std::memcpy(element, &bits, sizeof bits);
    },
    [](const std::byte* element) { return fmt::format("{:.5}", load_half(element)); }};

constexpr std::array all_element_types{
    make_element_type<u8>("u8"),     make_element_type<i8>("i8"),      make_element_type<u16>("u16"),
    make_element_type<i16>("i16"),   make_element_type<u32>("u32"),    make_element_type<i32>("i32"),
    make_element_type<u64>("u64"),   make_element_type<i64>("i64"),    half_type,
    make_element_type<float>("f32"), make_element_type<double>("f64"),
};

}  // namespace

element_value element_type::parse_value(const document& number) const {
  if (!is_floating_point) {
    return min < 0 ? static_cast<element_value>(number.as_signed(static_cast<i64>(min), static_cast<i64>(max)))
                   : static_cast<element_value>(number.as_unsigned(0, static_cast<u64>(max)));
  }
  if (number.type() == document::kind::string) {
    if (number.as_string() == "inf") return std::numeric_limits<element_value>::infinity();
    if (number.as_string() == "-inf") return -std::numeric_limits<element_value>::infinity();
    if (number.as_string() == "nan") return std::numeric_limits<element_value>::quiet_NaN();
    number.fail(R"(expected a number, "inf", "-inf" or "nan", found "{}")", number.as_string());
  }
  std::array<std::byte, sizeof(double)> rounded{};
  store(number.as_double(), rounded.data());
  if (std::isinf(load(rounded.data()))) number.fail("{} is too large for {}", number.as_double(), name);
  return number.as_double();
}

std::vector<std::byte> element_type::pack_values(const document& numbers) const {
  const std::vector<document> values =
      numbers.type() == document::kind::array ? numbers.get_elements() : std::vector{numbers};
  std::vector<std::byte> bytes(values.size() * size);
  for (std::size_t i = 0; i < values.size(); ++i) store(parse_value(values[i]), &bytes[i * size]);
  return bytes;
}

const element_type* find_element_type(std::string_view name) {
  const auto* const found = std::ranges::find(all_element_types, name, &element_type::name);
  return found == all_element_types.end() ? nullptr : found;
}

std::string format_element_type_names() {
  return format_list(all_element_types, [](const element_type& type) { return type.name; });
}

}  // namespace wave64
