#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <sstream>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/text.h>
#include <wave64/rtl_cosim/verilator/file_list_lexer.h>
#include <wave64/rtl_cosim/verilator/rtl_project.h>

namespace wave64::cosim {
namespace {

namespace fs = std::filesystem;

/// They select another kind of output than the cycle-based model that the bench drives.
constexpr std::array<std::string_view, 14> rejected_options{
    "-binary", "-build",  "-exe", "-hierarchical", "-lint-only", "-main",  "-Mdir",
    "-o",      "-prefix", "-sc",  "-threads",      "-timing",    "-trace", "-trace-vcd"};

void append_unique(std::vector<std::string>& list, const std::string& entry) {
  if (std::ranges::find(list, entry) == list.end()) list.push_back(entry);
}

void append_words(std::vector<std::string>& list, const std::string& text) {
  std::istringstream words(text);
  list.insert(list.end(), std::istream_iterator<std::string>(words), {});
}

bool is_existing_path(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Symbolic links in the directory are resolved, since `link/..` is not the directory that holds the link.
fs::path normalize_path(const fs::path& path) {
  const fs::path absolute_path = fs::absolute(path);
  return fs::weakly_canonical(absolute_path.parent_path()) / absolute_path.filename();
}

/// Interprets the words of one list.
class file_list_reader {
public:
  /// `list_count` counts the lists read so far, and `search_path` holds the bases of relative paths.
  file_list_reader(rtl_project& project, std::vector<fs::path> open_lists, unsigned& list_count,
                   std::vector<fs::path> search_path)
      : project_(project),
        open_lists_(std::move(open_lists)),
        list_count_(list_count),
        search_path_(std::move(search_path)) {}

  void read_words(std::vector<file_list_word> words, const std::string& name) {
    words_ = std::move(words);
    while (index_ < words_.size()) {
      const unsigned line = words_[index_].line;
      with_error_context(line == 0 ? name : fmt::format("{}:{}", name, line), [&] { read_entry(); });
    }
  }

  /// By convention the paths of `-f` start at the working directory, and those of `-F` at the list.
  void read_list(const fs::path& path, bool is_relative_to_list) {
    const std::string text = read_file(path, max_file_list_bytes);
    std::vector<fs::path> open_lists = open_lists_;
    const fs::path identity = normalize_path(path);
    if (std::ranges::count(open_lists, identity) != 0) throw input_error("{} includes itself", path.string());
    open_lists.push_back(identity);
    if (open_lists.size() > max_file_list_depth)
      throw input_error("file lists are nested more than {} deep", max_file_list_depth);
    if (++list_count_ > max_file_list_count) throw input_error("there are over {} file lists", max_file_list_count);
    std::vector<fs::path> search_path{identity.parent_path()};
    if (!is_relative_to_list && search_path[0] != fs::current_path())
      search_path.insert(search_path.begin(), fs::current_path());
    file_list_reader(project_, std::move(open_lists), list_count_, std::move(search_path))
        .read_words(split_file_list(text, path), path);
  }

private:
  void read_entry() {
    const std::string word = words_[index_++].text;
    if (word.starts_with("+incdir+")) {
      for (const std::string& directory : split_plus_list(word)) project_.add_include_directory(resolve(directory));
    } else if (word.starts_with("+define+")) {
      std::ranges::copy(split_plus_list(word), std::back_inserter(project_.defines));
    } else if (word.starts_with('-') || word.starts_with('+')) {
      read_option(word);
    } else {
      project_.add_file(resolve(word));
    }
  }

  void read_option(const std::string& word) {
    const std::string option = word.starts_with("--") ? word.substr(1) : word;
    if (std::ranges::count(rejected_options, option) != 0) {
      throw input_error("{} is not supported: wave64 builds a cycle-based model and drives it itself", word);
    }
    if (option == "-f" || option == "-F") return read_list(resolve(take_value(word)), option == "-F");
    if (option == "-v") return project_.add_file(resolve(take_value(word)));
    // Verilator searches one list of directories for both modules and included files.
    if (option == "-y" || option == "-incdir") return project_.add_include_directory(resolve(take_value(word)));
    if (option == "-top" || option == "-top-module") return append_unique(project_.tops, take_value(word));
    if (option == "-CFLAGS") return append_words(project_.compiler_options, take_value(word));
    if (option == "-LDFLAGS") return append_words(project_.linker_options, take_value(word));
    if (word.starts_with("-I")) return project_.add_include_directory(resolve(take_attached_value(word)));
    if (word.starts_with("-D")) return project_.defines.push_back(take_attached_value(word));
    if (word.starts_with("-G")) return project_.parameters.push_back(take_attached_value(word));
    project_.verilator_options.push_back(word);
    // Only Verilator knows which of its options take a value.
    if (word.starts_with('-') && has_word_on_line(index_) && !find_path(words_[index_].text) &&
        words_[index_].text.find_first_of("-+") != 0)
      project_.verilator_options.push_back(words_[index_++].text);
  }

  bool has_word_on_line(std::size_t index) const {
    return index < words_.size() && words_[index].line == words_[index - 1].line;
  }

  std::string take_value(const std::string& option) {
    if (index_ == words_.size()) throw input_error("{} needs a value", option);
    return words_[index_++].text;
  }

  std::string take_attached_value(const std::string& word) {
    return word.size() > 2 ? word.substr(2) : take_value(word);
  }

  /// The values of `+name+value+value`. A + in a quoted string is not a separator.
  static std::vector<std::string> split_plus_list(const std::string& word) {
    std::vector<std::string> values(1);
    bool is_quoted = false;
    for (const char c : word.substr(word.find('+', 1))) {
      is_quoted ^= c == '"';
      c == '+' && !is_quoted ? void(values.emplace_back()) : values.back().push_back(c);
    }
    std::erase(values, "");
    return values;
  }

  std::optional<fs::path> find_path(const std::string& text) const {
    for (const fs::path& base : search_path_) {
      if (is_existing_path(base / text)) return base / text;
    }
    return std::nullopt;
  }

  /// A path with unquoted spaces continues in the following words of its line.
  fs::path resolve(const std::string& text) {
    constexpr std::size_t max_words = 16;
    std::string candidate = text;
    for (std::size_t end = index_;; candidate += " " + words_[end++].text) {
      if (const std::optional<fs::path> path = find_path(candidate)) {
        index_ = end;
        return *path;
      }
      if (!has_word_on_line(end) || end == index_ + max_words) break;
    }
    if (fs::path(text).is_absolute()) throw input_error("{} does not exist", text);
    throw input_error("{} does not exist in {}", text,
                      format_list(search_path_, [](const fs::path& base) { return base.string(); }));
  }

  rtl_project& project_;
  std::vector<fs::path> open_lists_;
  unsigned& list_count_;
  std::vector<fs::path> search_path_;
  std::vector<file_list_word> words_;
  std::size_t index_ = 0;
};

}  // namespace

void rtl_project::add_file(const fs::path& path) {
  const std::string extension = to_lower_case(path.extension().string());
  const auto is_any_of = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension) != 0;
  };
  if (is_any_of({".vhd", ".vhdl"})) throw input_error("{}: Verilator does not read VHDL", path.string());
  if (is_any_of({".f"})) throw input_error("{} is a file list; give it with -f", path.string());
  std::vector<std::string>& list = is_any_of({".c", ".cc", ".cpp", ".cxx"}) ? dpi_sources
                                   : is_any_of({".o", ".a", ".so"})         ? link_inputs
                                                                            : rtl_files;
  append_unique(list, normalize_path(path));
}

void rtl_project::add_include_directory(const fs::path& path) {
  if (!fs::is_directory(path)) throw input_error("the include directory {} does not exist", path.string());
  append_unique(include_directories, fs::canonical(path));
}

void rtl_project::add_file_list(const fs::path& path) {
  unsigned list_count = 0;
  file_list_reader(*this, {}, list_count, {}).read_list(path, false);
}

void rtl_project::add_verilator_options(const std::vector<std::string>& arguments) {
  std::vector<file_list_word> words;
  for (const std::string& argument : arguments) {
    // An option and its value may be one argument.
    const std::size_t space = argument.find(' ');
    const bool has_value = argument.starts_with('-') && space < argument.find_first_of("=/");
    words.push_back({argument.substr(0, has_value ? space : argument.size())});
    if (has_value) words.push_back({argument.substr(space + 1)});
  }
  unsigned list_count = 0;
  file_list_reader(*this, {}, list_count, {fs::current_path()}).read_words(std::move(words), "--verilator-option");
}

}  // namespace wave64::cosim
