#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/process.h>
#include <wave64/platform/qemu/guest/decompression.h>

namespace wave64::qemu {

std::string decompress_if_compressed(std::string bytes) {
  for (const auto& [magic, program] :
       {std::pair{"\xfd\x37zXZ", "xz"}, std::pair{"\x28\xb5\x2f\xfd", "zstd"}, std::pair{"\x1f\x8b", "gzip"}}) {
    if (!bytes.starts_with(magic)) continue;
    process_result result = run_program({program, "--decompress", "--stdout"}, {.input = std::move(bytes)});
    if (result.status != 0) throw input_error("{}", result.errors.substr(0, result.errors.find_last_not_of(" \n") + 1));
    return std::move(result.output);
  }
  return bytes;
}

}  // namespace wave64::qemu
