#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <nlohmann/json.hpp>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>

namespace wave64 {
namespace {

using json = nlohmann::ordered_json;

/// `ordered_json`'s own insertion searches the object for each key, which takes quadratic time.
json make_object(std::vector<std::string> keys, json::array_t values) {
  json::object_t members;
  members.reserve(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index)
    members.emplace_back(std::move(keys[index]), std::move(values[index]));
  return members;
}

/// `is_root` means that `path` is only the document's name. The keys of code object metadata start with a dot.
std::string format_member_path(const std::string& path, bool is_root, const std::string& key) {
  return path + (is_root ? ": " : key.starts_with('.') ? "" : ".") + key;
}

/// Builds the tree, and rejects duplicate keys and exceeded limits while parsing. A parser callback could check the
/// same, but takes quadratic time for an array of objects.
class validating_parser final : public json::json_sax_t {
public:
  explicit validating_parser(std::string name) : name_(std::move(name)) {}

  /// Returns an object whose only member is the root value, with the document's name as its key.
  json parse(std::string_view bytes, json::input_format_t format) {
    json::sax_parse(bytes.data(), bytes.data() + bytes.size(), this, format, /*strict=*/true, /*ignore_comments=*/true);
    return make_object({name_}, std::move(root_));
  }

  bool null() override { return add_value(nullptr); }
  bool boolean(bool value) override { return add_value(value); }
  bool number_integer(i64 value) override { return add_value(value); }
  bool number_unsigned(u64 value) override { return add_value(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add_value(value); }
  bool string(std::string& value) override { return add_value(value); }
  bool binary(binary_t& /*value*/) override { return add_value(nullptr); }
  bool start_object(std::size_t /*size*/) override { return push_container(); }
  bool start_array(std::size_t /*size*/) override { return push_container(); }
  bool end_array() override { return add_value(pop_container().values); }

  bool end_object() override {
    open_container object = pop_container();
    return add_value(make_object(std::move(object.keys), std::move(object.values)));
  }

  bool key(std::string& name) override {
    open_container& object = stack_.back();
    if (!object.key_set.insert(name).second) throw input_error("{}: \"{}\" is given twice", get_json_path(), name);
    object.keys.push_back(name);
    return true;
  }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const json::exception& error) override {
    constexpr std::size_t max_message_length = 300;
    const std::string_view message = error.what();
    throw input_error("{}: {}", name_, message.substr(message.find("] ") + 2, max_message_length));
  }

private:
  struct open_container {
    json::array_t values;
    std::vector<std::string> keys;  ///< Empty for an array
    std::unordered_set<std::string> key_set;
  };

  bool add_value(json value) {
    if (++value_count_ > max_document_values)
      throw input_error("{}: over the limit of {} values", name_, max_document_values);
    (stack_.empty() ? root_ : stack_.back().values).push_back(std::move(value));
    return true;
  }

  bool push_container() {
    if (stack_.size() == max_document_depth)
      throw input_error("{}: nested deeper than the limit of {} levels", name_, max_document_depth);
    stack_.emplace_back();
    return true;
  }

  open_container pop_container() {
    open_container container = std::move(stack_.back());
    stack_.pop_back();
    return container;
  }

  /// The path of the innermost open container.
  std::string get_json_path() const {
    std::string path = name_;
    for (std::size_t depth = 0; depth + 1 < stack_.size(); ++depth) {
      const open_container& parent = stack_[depth];
      path = parent.keys.empty() ? fmt::format("{}[{}]", path, parent.values.size())
                                 : format_member_path(path, depth == 0, parent.keys.back());
    }
    return path;
  }

  std::string name_;
  json::array_t root_;
  std::vector<open_container> stack_;
  u64 value_count_ = 0;
};

const json::object_t::value_type& get_member(const json& object, std::size_t index) {
  return object.get_ref<const json::object_t&>().begin()[static_cast<std::ptrdiff_t>(index)];
}

}  // namespace

document::document(const std::shared_ptr<const document>& parent, std::size_t index)
    : parent_(parent),
      value_(parent->value_->is_array() ? &(*parent->value_)[index] : &get_member(*parent->value_, index).second),
      index_(index) {}

document document::from_named_root(json named_root) {
  struct tree_owner {
    json tree;
    document view{tree};
  };
  const auto owner = std::shared_ptr<const tree_owner>(new tree_owner{std::move(named_root)});
  return {{owner, &owner->view}, 0};
}

document document::from_json_file(const std::filesystem::path& path) {
  return from_json(read_file(path, max_json_bytes), path.string());
}

document document::from_json(std::string_view text, std::string name) {
  // The parser would treat a zero byte as the end of the input.
  if (text.find('\0') != std::string_view::npos) {
    throw input_error("{}: contains zero bytes, as a binary or UTF-16 file does; expected UTF-8 JSON", name);
  }
  return from_named_root(validating_parser(std::move(name)).parse(text, json::input_format_t::json));
}

document document::from_msgpack(std::string_view bytes, std::string name) {
  return from_named_root(validating_parser(std::move(name)).parse(bytes, json::input_format_t::msgpack));
}

document::kind document::type() const {
  switch (value_->type()) {
  case json::value_t::boolean: return kind::boolean;
  case json::value_t::number_integer:
  case json::value_t::number_unsigned: return kind::integer;
  case json::value_t::number_float: return kind::floating_point;
  case json::value_t::string: return kind::string;
  case json::value_t::array: return kind::array;
  case json::value_t::object: return kind::object;
  default: return kind::null;
  }
}

const std::string& document::key() const { return get_member(*parent_->value_, index_).first; }

std::string document::get_json_path() const {
  if (is_root()) return key();
  if (parent_->value_->is_array()) return fmt::format("{}[{}]", parent_->get_json_path(), index_);
  return format_member_path(parent_->get_json_path(), parent_->is_root(), key());
}

void document::expect_type(kind expected) const {
  constexpr std::array names{"null", "true or false", "a number", "a number", "a string", "an array", "an object"};
  if (type() == expected) return;
  fail("expected {}, found {}", names.at(static_cast<std::size_t>(expected)),
       names.at(static_cast<std::size_t>(type())));
}

bool document::as_bool() const {
  expect_type(kind::boolean);
  return value_->get<bool>();
}

double document::as_double() const {
  if (type() != kind::integer) expect_type(kind::floating_point);
  return value_->get<double>();
}

long double document::get_integer_in_range(long double min, long double max) const {
  constexpr double exact_integer_limit = 0x1p53;
  const double approximation = as_double();
  const auto number = value_->get<long double>();  // Exact for any 64-bit integer
  const bool is_integer = type() == kind::integer ||
                          (std::trunc(approximation) == approximation && std::abs(approximation) < exact_integer_limit);
  if (!is_integer || number < min || number > max) {
    fail("expected an integer from {:.0f} to {:.0f}, found {}", min, max,
         type() == kind::integer ? fmt::format("{:.0f}", number) : fmt::format("{}", approximation));
  }
  return number;
}

u64 document::as_unsigned(u64 min, u64 max) const {
  return static_cast<u64>(get_integer_in_range(static_cast<long double>(min), static_cast<long double>(max)));
}

i64 document::as_signed(i64 min, i64 max) const {
  return static_cast<i64>(get_integer_in_range(static_cast<long double>(min), static_cast<long double>(max)));
}

const std::string& document::as_string() const {
  expect_type(kind::string);
  return value_->get_ref<const std::string&>();
}

std::vector<document> document::get_children(kind expected) const {
  expect_type(expected);
  const auto parent = std::make_shared<const document>(*this);
  std::vector<document> children;
  children.reserve(value_->size());
  for (std::size_t index = 0; index < value_->size(); ++index) children.push_back({parent, index});
  return children;
}

std::vector<document> document::get_elements() const { return get_children(kind::array); }
std::vector<document> document::get_members() const { return get_children(kind::object); }

std::optional<document> document::find(std::string_view key) const {
  expect_type(kind::object);
  for (std::size_t index = 0; index < value_->size(); ++index) {
    if (get_member(*value_, index).first == key) return document(std::make_shared<const document>(*this), index);
  }
  return std::nullopt;
}

document document::at(std::string_view key) const {
  std::optional<document> member = find(key);
  if (!member) fail("\"{}\" is missing", key);
  return *std::move(member);
}

void document::check_allowed_keys(const std::vector<std::string_view>& keys) const {
  for (const document& member : get_members()) {
    if (std::ranges::find(keys, member.key()) == keys.end()) {
      fail("unknown key \"{}\"; expected one of {}", member.key(), format_list(keys, std::identity{}));
    }
  }
}

std::string quote_json(std::string_view text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace wave64
