// Extracts what a user needs from the kernel log, in bounded memory.
#pragma once

#include <deque>
#include <string>
#include <vector>

namespace wave64::qemu {

/// All results have their control characters escaped.
class log_summary {
public:
  static constexpr std::size_t max_line_bytes = 1024;
  static constexpr std::size_t tail_line_count = 30;
  static constexpr std::size_t max_report_line_count = 100;
  static constexpr std::size_t max_driver_line_count = 60;

  /// `text` may end anywhere in a line.
  void append(std::string_view text);

  /// What the guest is doing, as in "loading amdgpu".
  const std::string& get_stage() const { return stage_; }
  /// Init's fatal error, or empty.
  const std::string& get_setup_error() const { return setup_error_; }
  /// The reason for a panic, or empty.
  const std::string& get_panic_reason() const { return panic_reason_; }
  /// After a panic, its report from the first line of the oops. Otherwise the last lines.
  std::string get_tail() const;
  /// The first lines from amdgpu and KFD since the program started.
  std::string get_driver_lines() const;

private:
  void add_line(const std::string& line);

  std::string partial_line_;
  std::string stage_ = "booting Linux";
  std::string setup_error_;
  std::string panic_reason_;
  bool has_program_started_ = false;
  std::deque<std::string> last_lines_;
  std::vector<std::string> crash_report_;
  std::vector<std::string> driver_lines_;
  std::size_t omitted_driver_line_count_ = 0;
};

}  // namespace wave64::qemu
