#include <algorithm>
#include <charconv>

#include <wave64/platform/job/npy_header.h>

namespace wave64 {
namespace {

constexpr u64 max_header_bytes = 1 << 20;
constexpr std::size_t max_dimensions = 64;

/// Parses a Python literal such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
class npy_dictionary_parser {
public:
  explicit npy_dictionary_parser(std::string_view text) : rest_(text) {}

  npy_header parse() {
    std::vector<std::string_view> missing_keys{"descr", "fortran_order", "shape"};
    parse_list("{", "}", [&] {
      const std::string_view key = parse_string();
      if (std::erase(missing_keys, key) == 0) throw input_error("its header has an unexpected key '{}'", key);
      expect_token(":");
      parse_value(key);
    });
    if (!missing_keys.empty()) throw input_error("its header has no key '{}'", missing_keys.front());
    return std::move(header_);
  }

private:
  void skip_whitespace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool accept_token(std::string_view token) {
    skip_whitespace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect_token(std::string_view token) {
    if (!accept_token(token)) throw input_error("its header is malformed: expected {} at \"{:.20}\"", token, rest_);
  }

  template <class Action>
  void parse_list(std::string_view opening, std::string_view closing, Action parse_item) {
    expect_token(opening);
    while (!accept_token(closing)) {
      parse_item();
      if (!accept_token(",")) return expect_token(closing);
    }
  }

  std::string_view parse_string() {
    const std::string_view quote = accept_token("\"") ? "\"" : "'";
    if (quote == "'") expect_token(quote);
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect_token(quote);
    return text;
  }

  void parse_value(std::string_view key) {
    if (key == "descr") {
      if (accept_token("[") || accept_token("("))
        throw input_error("it has a structured dtype; expected a number type");
      std::string_view dtype = parse_string();
      header_.is_big_endian = dtype.starts_with('>');
      if (dtype.find_first_of("<>|=") == 0) dtype.remove_prefix(1);
      header_.dtype = dtype;
    } else if (key == "fortran_order") {
      header_.is_fortran_order = accept_token("True");
      if (!header_.is_fortran_order) expect_token("False");
    } else {
      parse_list("(", ")", [&] { parse_dimension(); });
    }
  }

  void parse_dimension() {
    if (header_.shape.size() == max_dimensions) throw input_error("it has more than {} dimensions", max_dimensions);
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), header_.shape.emplace_back());
    if (error != std::errc{}) throw input_error("its header has an invalid dimension at \"{:.20}\"", rest_);
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    accept_token("L");  // Python 2's suffix for a long integer
  }

  std::string_view rest_;
  npy_header header_;
};

}  // namespace

npy_header read_npy_header(input_file& file) {
  u64 offset = npy_magic.size();
  const auto read_field = [&](auto field) {
    offset += field.size();
    if (offset > file.size()) throw input_error("its header is truncated");
    file.read(std::as_writable_bytes(field));
  };
  std::array<u8, 2> version{};
  read_field(std::span(version));
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    throw input_error("it has format version {}.{}; expected 1.0, 2.0 or 3.0", version[0], version[1]);
  }
  u32 length = 0;
  read_field(std::as_writable_bytes(std::span(&length, 1)).first(version[0] == 1 ? sizeof(u16) : sizeof(u32)));
  if (length > max_header_bytes) throw input_error("its header is over the limit of {} MiB", max_header_bytes >> 20);
  std::string text(length, '\0');
  read_field(std::span(text));
  npy_header header = npy_dictionary_parser(text).parse();
  header.data_offset = offset;
  return header;
}

std::string format_npy_header(const element_type& type, const std::vector<u64>& shape) {
  constexpr std::size_t data_alignment = 64;
  const std::string dimensions = shape.empty() ? "" : format_list(shape, [](u64 size) { return std::to_string(size); });
  std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", type.size == 1 ? '|' : '<',
                  get_npy_dtype(type), dimensions, shape.size() == 1 ? "," : "");
  const std::size_t unpadded_size = npy_magic.size() + 2 + sizeof(u16) + dictionary.size() + 1;
  dictionary.append(-unpadded_size % data_alignment, ' ').push_back('\n');
  const std::string version_and_length{'\1', '\0', static_cast<char>(dictionary.size()),
                                       static_cast<char>(dictionary.size() >> 8)};
  return std::string(npy_magic) + version_and_length + dictionary;
}

}  // namespace wave64
