// Reads JSON, which may have comments, and MessagePack. Every error includes the JSON path, as in `dispatches[2].grid`.
#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <wave64/platform/os/input_error.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

inline constexpr std::size_t max_document_depth = 32;
inline constexpr u64 max_json_bytes = u64{64} << 20;
/// The value count of the largest JSON file. It also bounds MessagePack, which needs only one byte per value.
inline constexpr u64 max_document_values = max_json_bytes / 2;

/// A typed view of one value, with shared ownership of the parsed tree. A type mismatch throws an input_error.
class document {
public:
  enum class kind : u8 { null, boolean, integer, floating_point, string, array, object };

  static document from_json_file(const std::filesystem::path& path);
  /// `name` is the prefix of error messages.
  static document from_json(std::string_view text, std::string name);
  static document from_msgpack(std::string_view bytes, std::string name);

  kind type() const;
  bool as_bool() const;
  /// An integer may be written as 1e6 or 64.0.
  u64 as_unsigned(u64 min = 0, u64 max = std::numeric_limits<u64>::max()) const;
  i64 as_signed(i64 min, i64 max) const;
  double as_double() const;
  const std::string& as_string() const;

  /// The elements of an array.
  std::vector<document> get_elements() const;
  /// The members of an object, in file order.
  std::vector<document> get_members() const;
  /// This member's name in its object.
  const std::string& key() const;
  std::optional<document> find(std::string_view key) const;
  document at(std::string_view key) const;
  void check_allowed_keys(const std::vector<std::string_view>& keys) const;

  std::string get_json_path() const;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw input_error("{}: {}", get_json_path(), fmt::format(format, std::forward<Args>(args)...));
  }

private:
  /// `named_root` is an object whose only member is the root value, with the document's name as its key.
  static document from_named_root(nlohmann::ordered_json named_root);
  explicit document(const nlohmann::ordered_json& named_root) : value_(&named_root) {}
  document(const std::shared_ptr<const document>& parent, std::size_t index);

  bool is_root() const { return !parent_->parent_; }
  void expect_type(kind expected) const;
  std::vector<document> get_children(kind expected) const;
  long double get_integer_in_range(long double min, long double max) const;

  std::shared_ptr<const document> parent_;  ///< The root's parent views the named root, and owns the tree
  const nlohmann::ordered_json* value_;
  std::size_t index_ = 0;  ///< Within the parent
};

/// `text` as a JSON string, quotes included.
std::string quote_json(std::string_view text);

}  // namespace wave64
