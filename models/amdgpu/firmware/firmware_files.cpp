#include <fmt/core.h>

#include <wave64/models/amdgpu/firmware/firmware.h>
#include <wave64/models/amdgpu/firmware/shader_geometry.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {
namespace {

constexpr u32 header_dword_count = 64;
/// The driver allocates a buffer of the payload's size, so it cannot be empty.
constexpr u32 payload_dword_count = 16;

constexpr u32 cp_feature_version = 50;
/// From version 123, the driver uses a second kernel ring on each engine, which the model lacks.
constexpr u32 sdma_firmware_version = 100;
constexpr u32 sdma_feature_version = 41;

struct firmware_image {
  u32 header_version = 1;
  u32 firmware_version = 0;
  u32 first_specific_dword = 0;  ///< Follows the common header. In most files it is the feature version
  std::array<u32, payload_dword_count> payload{};
};

std::string serialize(const firmware_image& image) {
  std::array<u32, header_dword_count + payload_dword_count> dwords{4 * (header_dword_count + payload_dword_count),
                                                                   4 * header_dword_count,
                                                                   image.header_version,
                                                                   0,  // IP version
                                                                   image.firmware_version,
                                                                   4 * payload_dword_count,
                                                                   4 * header_dword_count,
                                                                   0,  // CRC, which nothing checks
                                                                   image.first_specific_dword};
  std::ranges::copy(image.payload, dwords.begin() + header_dword_count);
  return {reinterpret_cast<const char*>(dwords.data()), sizeof dwords};
}

firmware_image make_gpu_info(const shader_geometry& geometry) {
  firmware_image image{.first_specific_dword = 1};
  image.payload = {geometry.engine_count,
                   geometry.compute_units_per_array,
                   shader_geometry::arrays_per_engine,
                   geometry.render_backends_per_engine,
                   geometry.l2_channel_count,
                   shader_geometry::vector_register_count};
  // Five parameters of the graphics pipeline lie in between.
  std::ranges::copy(
      std::array{u32{wave_size}, geometry.waves_per_simd, geometry.scratch_slots_per_unit, geometry.lds_kib},
      image.payload.begin() + 11);
  return image;
}

}  // namespace

std::map<std::string, std::string> generate_firmware_files(const card_parameters& card) {
  const asic_description& asic = card.device.asic;
  std::map<std::string, std::string> files;
  const auto add_files = [&](std::initializer_list<std::string_view> names, const firmware_image& image) {
    for (const std::string_view name : names)
      files[fmt::format("amdgpu/{}_{}.bin", asic.name, name)] = serialize(image);
  };
  const firmware_image command_processor{.firmware_version = asic.cp_firmware_version,
                                         .first_specific_dword = cp_feature_version};
  add_files({"mec", "mec2"}, command_processor);
  if (asic.has_graphics_ring) add_files({"pfp", "me", "ce"}, command_processor);
  add_files({"rlc"}, {.header_version = 2, .firmware_version = 1});
  add_files({"sdma", "sdma1"},
            {.firmware_version = sdma_firmware_version, .first_specific_dword = sdma_feature_version});
  if (!asic.has_geometry_in_rom) add_files({"gpu_info"}, make_gpu_info(shader_geometry(card)));
  return files;
}

}  // namespace wave64::amdgpu
