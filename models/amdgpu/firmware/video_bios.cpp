// An ATOM ROM with an empty command table directory and three data tables.
#include <cstring>

#include <wave64/models/amdgpu/firmware/firmware.h>
#include <wave64/models/amdgpu/firmware/shader_geometry.h>

namespace wave64::amdgpu {
namespace {

constexpr u32 rom_bytes = 2048;
constexpr u32 header_offset = 0x100;
constexpr u32 command_directory_offset = 0x140;
constexpr u32 data_directory_offset = 0x200;
constexpr u32 table_bytes = 0x80;
/// The ROM gives frequencies in units of 10 kHz.
constexpr u32 units_per_mhz = 100;
constexpr u32 memory_clock_mhz = 1000;

class rom_writer {
public:
  std::vector<u32> dwords = std::vector<u32>(rom_bytes / 4);

  template <class T>
  void put(u32 offset, u32 value) {
    const auto narrowed = static_cast<T>(value);
    std::memcpy(get_pointer(offset), &narrowed, sizeof narrowed);
  }
  void put_text(u32 offset, std::string_view text) { text.copy(get_pointer(offset), text.size()); }

  /// Adds a data table to the directory, and returns its offset.
  u32 add_table(u32 directory_index, u32 format_revision, u32 content_revision) {
    const u32 offset = next_table_offset_ += table_bytes;
    put<u16>(data_directory_offset + 4 + 2 * directory_index, offset);
    put<u32>(offset, table_bytes | format_revision << 16 | content_revision << 24);
    return offset;
  }

private:
  char* get_pointer(u32 offset) { return reinterpret_cast<char*>(dwords.data()) + offset; }

  u32 next_table_offset_ = data_directory_offset;
};

void add_graphics_table(rom_writer& rom, const shader_geometry& geometry) {
  const u32 table = rom.add_table(14, 2, 4);
  rom.put<u8>(table + 6, geometry.engine_count);
  rom.put<u8>(table + 8, geometry.compute_units_per_array);
  rom.put<u8>(table + 9, shader_geometry::arrays_per_engine);
  rom.put<u8>(table + 10, geometry.render_backends_per_engine);
  rom.put<u8>(table + 11, geometry.l2_channel_count);
  rom.put<u16>(table + 48, shader_geometry::vector_register_count);
  rom.put<u16>(table + 54, wave_size);
  rom.put<u16>(table + 56, geometry.waves_per_simd);
  rom.put<u16>(table + 58, geometry.lds_kib);
  rom.put<u8>(table + 63, geometry.scratch_slots_per_unit);
}

}  // namespace

std::vector<u32> generate_video_bios(const card_parameters& card) {
  rom_writer rom;
  rom.put<u16>(0, 0xaa55);
  rom.put<u8>(2, rom_bytes / 512);
  rom.put_text(0x30, " 761295520");
  rom.put<u16>(0x48, header_offset);
  rom.put_text(0x80, "wave64-" + std::string(card.device.asic.name));
  rom.put_text(header_offset + 4, "ATOM");
  rom.put<u16>(header_offset + 0x1e, command_directory_offset);
  rom.put<u16>(header_offset + 0x20, data_directory_offset);

  const u32 firmware_info = rom.add_table(4, 3, 1);
  rom.put<u32>(firmware_info + 8, card.clock_mhz * units_per_mhz);
  rom.put<u32>(firmware_info + 12, memory_clock_mhz * units_per_mhz);
  rom.put<u32>(firmware_info + 24, bios_scratch_register);
  const u32 smu_info = rom.add_table(8, 3, 1);
  rom.put<u32>(smu_info + 16, reference_clock_mhz * units_per_mhz);
  if (card.device.asic.has_geometry_in_rom) add_graphics_table(rom, shader_geometry(card));
  return rom.dwords;
}

}  // namespace wave64::amdgpu
