// The header of NumPy's .npy format, versions 1 to 3, as `numpy.lib.format` specifies it.
#pragma once

#include <wave64/platform/job/element_type.h>
#include <wave64/platform/os/files.h>

namespace wave64 {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct npy_header {
  std::string dtype;  ///< Without the byte order: `f4`
  bool is_big_endian = false;
  bool is_fortran_order = false;
  std::vector<u64> shape;
  u64 data_offset = 0;
};

/// `file` is positioned after the magic number. Throws an input_error.
npy_header read_npy_header(input_file& file);

/// The header for elements that are little-endian and in C order.
std::string format_npy_header(const element_type& type, const std::vector<u64>& shape);

/// `f4` for f32.
inline std::string get_npy_dtype(const element_type& type) { return fmt::format("{}{}", type.name.front(), type.size); }

}  // namespace wave64
