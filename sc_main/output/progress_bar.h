#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <unistd.h>

#include <fmt/core.h>

namespace wave64 {

/// One line on standard error. It appears only on a terminal, and only after an initial delay.
class progress_bar {
public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() { clear(); }

  void show(double fraction) {
    if (!is_terminal_ || clock::now() < next_redraw_) return;
    next_redraw_ = clock::now() + std::chrono::milliseconds(100);
    const auto filled = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width);
    const std::chrono::duration<double> elapsed = clock::now() - start_;
    // Unlike fmt::print, fputs does not throw once the terminal is gone.
    const std::string line = fmt::format("\r[{:#<{}}{:.<{}}] {:3.0f}% {:.0f} s", "", filled, "", width - filled,
                                         100 * fraction, elapsed.count());
    std::fputs(line.c_str(), stderr);
    visible_ = true;
  }

  /// Call it before printing anything else.
  void clear() {
    if (visible_) std::fputs("\r\033[K", stderr);
    visible_ = false;
  }

private:
  using clock = std::chrono::steady_clock;
  static constexpr std::size_t width = 40;

  bool is_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool visible_ = false;
  clock::time_point start_ = clock::now();
  clock::time_point next_redraw_ = start_ + std::chrono::milliseconds(500);
};

}  // namespace wave64
