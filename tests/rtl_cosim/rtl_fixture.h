// A fixture for tests that run the wave64 executable with RTL.
#pragma once

#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {

inline const std::filesystem::path builtin_rtl_directory = WAVE64_SOURCE_DIR "/rtl_cosim/rtl";
inline const std::filesystem::path rtl_test_directory = WAVE64_SOURCE_DIR "/tests/rtl_cosim";
inline const std::string descending_l2 = rtl_test_directory / "units/descending_l2.sv";
inline const std::string queued_l2 = rtl_test_directory / "units/queued_l2.sv";

inline std::string replace_first(std::string text, std::string_view from, std::string_view to) {
  const std::size_t position = text.find(from);
  EXPECT_NE(position, std::string::npos) << from;
  return position == std::string::npos ? text : text.replace(position, from.size(), to);
}

using RtlFixture = job_fixture;

}  // namespace wave64::test
