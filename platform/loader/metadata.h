#pragma once

#include <map>

#include <wave64/platform/loader/kernel.h>

namespace wave64 {

/// Fills in the kernels that a metadata note describes. `kernels` is keyed by the symbol of the descriptor.
void apply_metadata(std::string_view note, std::map<std::string_view, kernel>& kernels);

}  // namespace wave64
