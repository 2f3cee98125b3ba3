#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/file_list_lexer.h>

namespace wave64::cosim {
namespace {

class file_list_lexer {
public:
  file_list_lexer(std::string_view text, const std::string& name) : remaining_(text), name_(name) {}

  std::vector<file_list_word> split() {
    if (remaining_.find('\0') != std::string_view::npos)
      throw input_error("{}: contains zero bytes, as a binary or UTF-16 file does; expected UTF-8 text", name_);
    skip_prefix("\xef\xbb\xbf");
    std::vector<file_list_word> words;
    while (!remaining_.empty()) {
      if (skip_prefix("\r\n") || skip_prefix("\n") || skip_prefix("\r")) {
        ++line_;
      } else if (is_at_separator()) {
        remaining_.remove_prefix(1);
      } else if (skip_prefix("//") || skip_prefix("#")) {
        take_until(remaining_.find_first_of("\r\n"));
      } else if (skip_prefix("/*")) {
        line_ += static_cast<unsigned>(std::ranges::count(take_delimited("/*", "*/"), '\n'));
      } else {
        words.push_back({read_word(), line_});
      }
    }
    return words;
  }

private:
  bool skip_prefix(std::string_view prefix) {
    const bool matches = remaining_.starts_with(prefix);
    if (matches) remaining_.remove_prefix(prefix.size());
    return matches;
  }

  std::string_view take_until(std::size_t offset) {
    const std::string_view taken = remaining_.substr(0, offset);
    remaining_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_delimited(std::string_view opening, std::string_view closing) {
    const std::string_view taken = take_until(remaining_.find(closing));
    if (!skip_prefix(closing)) throw input_error("{}:{}: {} has no closing {}", name_, line_, opening, closing);
    return taken;
  }

  /// A backslash at the end of a line counts as white space.
  bool is_at_separator() const {
    return std::isspace(static_cast<unsigned char>(remaining_.front())) != 0 || remaining_.starts_with("\\\n") ||
           remaining_.starts_with("\\\r");
  }

  std::string read_word() {
    std::string word;
    bool is_quoted = false;
    bool keeps_quotes = false;
    while (!remaining_.empty() && (is_quoted ? remaining_.front() != '\n' : !is_at_separator())) {
      if (skip_prefix("\"")) {
        is_quoted = !is_quoted;
        // The quotes of +define+NAME="text" belong to a SystemVerilog string.
        if (is_quoted) keeps_quotes = word.ends_with('=');
        if (keeps_quotes) word += '"';
      } else if (skip_prefix("$")) {
        word += expand_variable();
      } else {
        if (remaining_.size() > 1 && remaining_[0] == '\\' && std::string_view("\"$ ").find(remaining_[1]) < 3)
          remaining_.remove_prefix(1);
        word += take_until(1);
      }
    }
    if (is_quoted) throw input_error("{}:{}: a quotation mark has no closing one", name_, line_);
    return word;
  }

  std::string_view take_variable_name() {
    if (skip_prefix("{")) return take_delimited("${", "}");
    if (skip_prefix("(")) return take_delimited("$(", ")");
    const auto end = std::ranges::find_if(remaining_, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return take_until(static_cast<std::size_t>(end - remaining_.begin()));
  }

  std::string expand_variable() {
    const std::string variable(take_variable_name());
    if (variable.empty()) return "$";
    const char* const value = std::getenv(variable.c_str());
    if (value == nullptr) throw input_error("{}:{}: the environment variable {} is not set", name_, line_, variable);
    return value;
  }

  std::string_view remaining_;
  const std::string& name_;
  unsigned line_ = 1;
};

}  // namespace

std::vector<file_list_word> split_file_list(std::string_view text, const std::string& name) {
  return file_list_lexer(text, name).split();
}

}  // namespace wave64::cosim
