#include <algorithm>

#include <wave64/platform/job/data_file.h>
#include <wave64/platform/os/text.h>

namespace wave64 {
namespace {

/// Throws an input_error for the extension of a format that would be misread as raw elements.
bool has_npy_extension(const std::filesystem::path& path) {
  // clang-format off
  constexpr auto unsupported = std::to_array<std::string_view>({
      ".csv", ".tsv", ".txt", ".json", ".mtx", ".xls", ".xlsx", ".ods",
      ".npz", ".mat", ".h5", ".hdf5", ".parquet", ".pkl", ".pickle", ".pt", ".pth", ".safetensors",
      ".bz2", ".gz", ".xz", ".zip", ".zst"});
  // clang-format on
  const std::string extension = to_lower_case(path.extension().string());
  if (std::ranges::count(unsupported, extension) != 0) {
    throw input_error("{}: {} files are not supported; use a .npy file, or raw elements in a file such as .bin",
                      path.string(), extension);
  }
  return extension == ".npy";
}

/// Returns the number of elements.
u64 check_npy_array(const npy_header& header, const element_type& type, u64 file_size) {
  if (header.dtype != get_npy_dtype(type)) {
    const bool is_sized = header.dtype.size() == 2;
    const element_type* const actual =
        is_sized ? find_element_type(fmt::format("{}{}", header.dtype[0], 8 * (header.dtype[1] - '0'))) : nullptr;
    throw input_error("its elements are {} (dtype {}); expected the buffer's type {} (dtype {})",
                      actual != nullptr ? actual->name : "of an unsupported type", header.dtype, type.name,
                      get_npy_dtype(type));
  }
  u64 expected_bytes = type.size;
  for (const u64 size : header.shape) {
    if (__builtin_mul_overflow(expected_bytes, size, &expected_bytes)) throw input_error("its shape overflows 64 bits");
  }
  if (const u64 actual_bytes = file_size - header.data_offset; actual_bytes != expected_bytes) {
    throw input_error("it {}: its data has {} bytes; expected {} from its shape",
                      actual_bytes < expected_bytes ? "is truncated" : "has trailing data", actual_bytes,
                      expected_bytes);
  }
  return expected_bytes / type.size;
}

}  // namespace

data_file inspect_data_file(const std::filesystem::path& path, const element_type& type) {
  const bool is_named_npy = has_npy_extension(path);
  input_file file(path);
  const u64 size = file.size();
  std::string magic(std::min<u64>(size, npy_magic.size()), '\0');
  file.read(std::as_writable_bytes(std::span(magic)));
  if (magic == npy_magic) {
    return with_error_context(path.string(), [&] {
      const npy_header header = read_npy_header(file);
      return data_file{path, check_npy_array(header, type, size), header};
    });
  }
  if (is_named_npy) throw input_error("{} is not a NumPy file: it does not start with \\x93NUMPY", path.string());
  if (size % type.size != 0) {
    throw input_error("{} has {} bytes, which is not a multiple of the {} bytes of type {}", path.string(), size,
                      type.size, type.name);
  }
  return {path, size / type.size, std::nullopt};
}

std::string format_data_file_header(const std::filesystem::path& path, const element_type& type,
                                    const std::vector<u64>& shape) {
  return has_npy_extension(path) ? format_npy_header(type, shape) : "";
}

data_file_reader::data_file_reader(const data_file& file, const element_type& type)
    : file_(file.path), element_size_(type.size) {
  if (!file.header) return;
  std::vector<std::byte> header_bytes(file.header->data_offset);
  file_.read(header_bytes);
  is_big_endian_ = file.header->is_big_endian;
  if (!file.header->is_fortran_order) return;
  u64 stride_bytes = type.size;
  for (const u64 size : file.header->shape) {
    axes_.insert(axes_.begin(), {size, stride_bytes, 0});
    stride_bytes *= size;
  }
  fortran_data_.resize(stride_bytes);
  file_.read(fortran_data_);
}

void data_file_reader::read(std::span<std::byte> bytes) {
  if (fortran_data_.empty()) {
    file_.read(bytes);
  } else {
    read_transposed(bytes);
  }
  if (!is_big_endian_) return;
  for (std::size_t offset = 0; offset < bytes.size(); offset += element_size_) {
    std::ranges::reverse(bytes.subspan(offset, element_size_));
  }
}

void data_file_reader::read_transposed(std::span<std::byte> bytes) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += element_size_) {
    std::copy_n(&fortran_data_[fortran_offset_], element_size_, &bytes[offset]);
    for (fortran_axis& axis : axes_) {
      fortran_offset_ += axis.stride_bytes;
      if (++axis.index < axis.size) break;
      fortran_offset_ -= axis.size * axis.stride_bytes;
      axis.index = 0;
    }
  }
}

}  // namespace wave64
