// The files of a buffer's `file`, `expect` and `save`: NumPy arrays, or raw little-endian elements.
#pragma once

#include <wave64/platform/job/npy_header.h>

namespace wave64 {

struct data_file {
  std::filesystem::path path;
  u64 element_count = 0;
  std::optional<npy_header> header;  ///< Empty for a raw file
};

/// Throws an input_error unless the file has a supported format and holds elements of `type`.
data_file inspect_data_file(const std::filesystem::path& path, const element_type& type);

/// The header of the format that the extension of `path` selects. Throws an input_error if that format
/// is not supported.
std::string format_data_file_header(const std::filesystem::path& path, const element_type& type,
                                    const std::vector<u64>& shape);

/// Reads the elements little-endian and in C order, regardless of the file's layout.
class data_file_reader {
public:
  data_file_reader(const data_file& file, const element_type& type);

  /// Fills `bytes` with the next elements.
  void read(std::span<std::byte> bytes);

private:
  struct fortran_axis {
    u64 size;
    u64 stride_bytes;
    u64 index;
  };

  void read_transposed(std::span<std::byte> bytes);

  input_file file_;
  u32 element_size_;
  bool is_big_endian_ = false;
  // For Fortran order only.
  std::vector<fortran_axis> axes_;  ///< The last dimension first
  std::vector<std::byte> fortran_data_;
  u64 fortran_offset_ = 0;
};

}  // namespace wave64
