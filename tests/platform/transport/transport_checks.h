#pragma once

#include <chrono>
#include <filesystem>

#include <gmock/gmock.h>

#include <wave64/platform/os/input_error.h>

namespace wave64::test {

/// For tests in which the timeout must expire.
inline constexpr std::chrono::milliseconds short_timeout(20);

inline std::ptrdiff_t count_open_fds() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

/// Returns the message of the input_error that `action` throws.
template <class Action>
std::string get_input_error(const Action& action) {
  try {
    action();
  } catch (const input_error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace wave64::test

#define EXPECT_INPUT_ERROR(statement, text) \
  EXPECT_THAT(::wave64::test::get_input_error([&] { statement; }), ::testing::HasSubstr(text))
