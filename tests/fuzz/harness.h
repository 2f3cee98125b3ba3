// Code shared by the fuzzers. Each file here defines `fuzz` for one kind of input.
#pragma once

#include <filesystem>
#include <string_view>

namespace wave64::test {

/// Rejecting `input` with an input_error is allowed. Any other exception is a crash.
void fuzz(std::string_view input);

/// For readers that take a path. The file is the only one in a temporary directory, and is replaced by the next call.
std::filesystem::path write_input_file(std::string_view input);

}  // namespace wave64::test
