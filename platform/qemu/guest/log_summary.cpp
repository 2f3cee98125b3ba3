#include <algorithm>
#include <optional>

#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/qemu/guest/init/protocol.h>
#include <wave64/platform/qemu/guest/log_summary.h>

namespace wave64::qemu {
namespace {

constexpr std::string_view panic_marker = "Kernel panic - not syncing: ";
/// What led to a crash is often just before it.
constexpr std::ptrdiff_t crash_context_line_count = 5;

std::optional<std::string> find_text_after(const std::string& line, std::string_view marker) {
  const std::size_t offset = line.find(marker);
  return offset == std::string::npos ? std::nullopt : std::optional(line.substr(offset + marker.size()));
}

bool contains_any(std::string_view line, std::initializer_list<std::string_view> markers) {
  return std::ranges::any_of(markers, [&](std::string_view marker) { return line.find(marker) != line.npos; });
}

/// "[#1]" numbers the first oops. A page fault or a BUG() has a line before that.
bool starts_crash_report(std::string_view line) {
  return contains_any(line, {"BUG: kernel NULL", "BUG: unable to handle", "kernel BUG at", " [#1]", panic_marker});
}

template <class Lines>
std::string join_lines(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  return text;
}

}  // namespace

void log_summary::append(std::string_view text) {
  for (const char character : text) {
    if (character == '\n') {
      add_line(escape_control_chars(partial_line_));
      partial_line_.clear();
    } else if (character != '\r' && partial_line_.size() < max_line_bytes) {
      partial_line_ += character;
    }
  }
}

void log_summary::add_line(const std::string& line) {
  if (crash_report_.empty() && starts_crash_report(line)) {
    crash_report_.assign(last_lines_.end() - std::min(std::ssize(last_lines_), crash_context_line_count),
                         last_lines_.end());
    crash_report_.push_back(line);
  } else if (!crash_report_.empty() && crash_report_.size() < max_report_line_count) {
    crash_report_.push_back(line);
  }
  last_lines_.push_back(line);
  if (last_lines_.size() > tail_line_count) last_lines_.pop_front();

  if (const auto reason = find_text_after(line, panic_marker)) {
    panic_reason_ = *reason;
  } else if (const auto error = find_text_after(line, GUEST_LOG_PREFIX GUEST_LOG_ERROR)) {
    setup_error_ = *error;
  } else if (const auto stage = find_text_after(line, GUEST_LOG_PREFIX)) {
    stage_ = *stage;
    if (stage_ == GUEST_LOG_PROGRAM_START) has_program_started_ = true;
  } else if (has_program_started_ && contains_any(line, {"amdgpu", "kfd", "[drm"})) {
    if (driver_lines_.size() < max_driver_line_count) {
      driver_lines_.push_back(line);
    } else {
      ++omitted_driver_line_count_;
    }
  }
}

std::string log_summary::get_tail() const {
  if (!panic_reason_.empty()) return join_lines(crash_report_);
  return join_lines(last_lines_) + (partial_line_.empty() ? "" : escape_control_chars(partial_line_) + '\n');
}

std::string log_summary::get_driver_lines() const {
  return join_lines(driver_lines_) +
         (omitted_driver_line_count_ == 0 ? "" : fmt::format("({} more in the log)\n", omitted_driver_line_count_));
}

}  // namespace wave64::qemu
