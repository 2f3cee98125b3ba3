#define ZLIB_CONST
#include <algorithm>
#include <memory>
#include <span>
#include <vector>
#include <zlib.h>
#include <zstd.h>

#include <wave64/platform/loader/decompression.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {
namespace {

struct decoder_progress {
  std::size_t input_bytes;
  std::size_t output_bytes;
  bool is_finished;
};

template <class Decoder>
std::string decode_stream(std::string_view& input, u64 expected_size, Decoder decode) {
  std::string output;
  std::vector<char> buffer(1 << 17);
  for (bool is_finished = false; !is_finished && output.size() <= expected_size;) {
    const decoder_progress progress = decode(input.substr(0, buffer.size()), std::span(buffer));
    is_finished = progress.is_finished;
    if (!is_finished && progress.input_bytes == 0 && progress.output_bytes == 0) {
      throw input_error("the compressed data is truncated");
    }
    input.remove_prefix(progress.input_bytes);
    output.append(buffer.data(), progress.output_bytes);
  }
  if (output.size() != expected_size) {
    throw input_error("the compressed data does not expand to the {} bytes that its header specifies", expected_size);
  }
  return output;
}

}  // namespace

std::string decompress_zlib(std::string_view& input, u64 expected_size) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  return decode_stream(input, expected_size, [&](std::string_view source, std::span<char> destination) {
    stream.next_in = reinterpret_cast<const Bytef*>(source.data());
    stream.avail_in = static_cast<uInt>(source.size());
    stream.next_out = reinterpret_cast<Bytef*>(destination.data());
    stream.avail_out = static_cast<uInt>(destination.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw input_error("the zlib data is damaged: {}", zError(status));
    }
    return decoder_progress{source.size() - stream.avail_in, destination.size() - stream.avail_out,
                            status == Z_STREAM_END};
  });
}

std::string decompress_zstd(std::string_view& input, u64 expected_size) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  // LLVM compresses with long-distance matching, whose window may exceed the decoder's default limit.
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return decode_stream(input, expected_size, [&](std::string_view source, std::span<char> destination) {
    ZSTD_inBuffer in{source.data(), source.size(), 0};
    ZSTD_outBuffer out{destination.data(), destination.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(status) != 0) throw input_error("the zstd data is damaged: {}", ZSTD_getErrorName(status));
    return decoder_progress{in.pos, out.pos, status == 0};
  });
}

}  // namespace wave64
