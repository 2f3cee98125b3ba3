#include <wave64/platform/loader/code_finder.h>

namespace wave64 {

loaded_code code_finder::find(gpu_module& gpu, u64 address) {
  image_ = find_loaded_image(
      address, [&](u64 first, std::span<std::byte> bytes) { return gpu.read_virtual_dbg(space_, first, bytes); });
  return image_ ? image_->get_code() : loaded_code{};
}

}  // namespace wave64
