// The code objects that ROCm has loaded, from its link map for debuggers.
#pragma once

#include <map>

#include <wave64/platform/loader/loaded_code.h>

namespace wave64::kfd {

/// The image in GPU memory has no line tables, so this reads the original file.
class loaded_objects {
public:
  loaded_code find(u64 address);

private:
  std::map<std::pair<u64, std::string>, std::optional<elf_file>> files_;  // By load address and URI
};

}  // namespace wave64::kfd
