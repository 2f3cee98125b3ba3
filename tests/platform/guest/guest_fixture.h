// Gives each test a directory, and restores the process state that the launcher reads.
#pragma once

#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <unistd.h>

#include <gmock/gmock.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/guest/virtual_machine.h>

namespace wave64::test {

using failure_kind = qemu::guest_failure::kind;

template <class Action>
std::string get_input_error(Action action) {
  try {
    action();
  } catch (const input_error& error) {
    return error.what();
  }
  return "no error";
}

inline bool wait_until_readable(int fd, int timeout_seconds = 60) {
  pollfd request{fd, POLLIN, 0};
  return ::poll(&request, 1, timeout_seconds * 1000) == 1;
}

struct test_pipe {
  test_pipe() {
    std::array<int, 2> fds{};
    EXPECT_EQ(::pipe2(fds.data(), O_CLOEXEC), 0);
    reader = file_descriptor(fds[0]);
    writer = file_descriptor(fds[1]);
  }

  file_descriptor reader;
  file_descriptor writer;
};

class guest_fixture : public testing::Test {
protected:
  ~guest_fixture() override {
    std::filesystem::current_path(original_directory_);
    for (const auto& [name, value] : original_variables_)
      value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
  }

  void set_variable(const std::string& name, const std::string& value) {
    const char* const original = std::getenv(name.c_str());
    original_variables_.try_emplace(name, original ? std::optional<std::string>(original) : std::nullopt);
    ::setenv(name.c_str(), value.c_str(), 1);
  }

  std::filesystem::path create_file(const std::string& name, std::string_view contents) const {
    std::filesystem::path path = directory / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << contents;
    return path;
  }

  temporary_directory directory;

private:
  std::filesystem::path original_directory_ = std::filesystem::current_path();
  std::map<std::string, std::optional<std::string>> original_variables_;
};

}  // namespace wave64::test
