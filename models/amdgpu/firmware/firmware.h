// Generates the video BIOS and the firmware files. They hold only the headers and tables that Linux's driver parses,
// since the model executes no microcode.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <wave64/models/amdgpu/card.h>

namespace wave64::amdgpu {

/// BIOS_SCRATCH_0
inline constexpr u32 bios_scratch_register = 0x4c;

std::vector<u32> generate_video_bios(const card_parameters& card);

/// The contents of each file, by its path under /lib/firmware.
std::map<std::string, std::string> generate_firmware_files(const card_parameters& card);

}  // namespace wave64::amdgpu
