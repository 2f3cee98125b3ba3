// Parses the --config file. docs/jobs.md lists its keys.
#pragma once

#include <wave64/models/gpu_config.h>
#include <wave64/platform/os/document.h>

namespace wave64 {

/// Returns `config` with the file's overrides applied. Throws an input_error.
gpu_config apply_config_file(gpu_config config, const document& file);

}  // namespace wave64
