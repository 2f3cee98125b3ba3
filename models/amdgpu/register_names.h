#pragma once

#include <string>

#include <wave64/models/amdgpu/block_context.h>

namespace wave64::amdgpu {

/// AMD's name for the register, or its index in hexadecimal if Linux's driver is not known to access it.
std::string get_register_name(const block_context& context, u32 index);

}  // namespace wave64::amdgpu
