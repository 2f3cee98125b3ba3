// Splits a file list into words, with its comments removed and its variables expanded.
#pragma once

#include <string>
#include <vector>

namespace wave64::cosim {

struct file_list_word {
  std::string text;
  unsigned line = 0;
};

/// Throws an input_error that starts with `name` and the line number.
std::vector<file_list_word> split_file_list(std::string_view text, const std::string& name);

}  // namespace wave64::cosim
