// Output files that are replaced atomically.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace wave64 {

/// 1 or 2 if `path` is a name of this process's stdout or stderr, or else 0.
int get_standard_stream_fd(const std::filesystem::path& path);

/// A device or a pipe, which can be written but not replaced.
bool is_stream(const std::filesystem::path& path);

/// Throws an input_error unless `path` could be written now. Call it before a long-running operation.
void check_writable(const std::filesystem::path& path);

/// Reports a failed write to `path` as an input_error, unless it is a pipe or a socket: its reader has then closed it,
/// which must not discard the other outputs.
void handle_write_failure(const std::filesystem::path& path);

/// Unlinks the uncommitted files of `output_files` that this process has open. It is async-signal-safe.
void remove_open_temporary_files();

/// The files that a command is going to write. If two outputs shared one, the later would replace the earlier.
class output_registry {
public:
  /// Throws an input_error that starts with `context` unless `path` is writable and not yet registered. An empty path
  /// is ignored, and a stream may be shared.
  void add(const std::string& context, const std::filesystem::path& path);
  /// True if all outputs are streams.
  bool empty() const { return context_by_path_.empty(); }

private:
  std::map<std::filesystem::path, std::string> context_by_path_;
};

/// Files that replace their destinations together, at `commit`. Until then they are hidden files in the same directory.
/// A stream is written immediately.
class output_files {
public:
  output_files() = default;
  output_files(const output_files&) = delete;
  output_files& operator=(const output_files&) = delete;
  ~output_files() { discard(); }

  /// The file holds the concatenation of `ranges`.
  void add(const std::filesystem::path& path, std::initializer_list<std::span<const std::byte>> ranges);
  void add(const std::filesystem::path& path, std::span<const std::byte> bytes) { add(path, {bytes}); }
  void add(const std::filesystem::path& path, std::string_view text) { add(path, std::as_bytes(std::span(text))); }

  /// Creates an empty staging file for `path` and returns its name, for a writer that opens files itself.
  std::filesystem::path stage(const std::filesystem::path& path);

  void commit();
  /// Removes the uncommitted files.
  void discard();

private:
  struct staged_file {
    std::filesystem::path temporary;
    std::filesystem::path destination;
  };
  std::vector<staged_file> staged_;
};

inline void write_file(const std::filesystem::path& path, std::string_view text) {
  output_files files;
  files.add(path, text);
  files.commit();
}

}  // namespace wave64
