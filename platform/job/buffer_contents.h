// The source of a buffer's initial or expected contents.
#pragma once

#include <variant>

#include <wave64/platform/job/data_file.h>

namespace wave64 {

/// Element i is `first + i * step`.
struct arithmetic_sequence {
  element_value first = 0;
  element_value step = 0;
};

using buffer_contents = std::variant<arithmetic_sequence, std::vector<std::byte>, data_file>;

bool is_all_zeros(const buffer_contents& source);

/// Reads the contents incrementally, so that a comparison needs no second copy of a buffer.
class contents_reader {
public:
  contents_reader(const buffer_contents& source, const element_type& type);

  /// Fills `bytes` with the next elements. Its size is a multiple of the element size.
  void read(std::span<std::byte> bytes);

private:
  const buffer_contents& source_;
  const element_type& type_;
  std::optional<data_file_reader> file_;
  u64 position_ = 0;
};

}  // namespace wave64
