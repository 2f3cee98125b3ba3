// A kernel's descriptor and metadata.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <wave64/models/compute_unit/launch.h>
#include <wave64/models/cu/cu_config.h>
#include <wave64/platform/driver/code_object.h>

namespace wave64 {

inline std::string_view to_string_view(wave64_bytes bytes) { return {bytes.data, bytes.size}; }

struct kernel_parameter {
  std::string kind;  ///< The metadata's `.value_kind`: by_value, global_buffer, hidden_block_count_x, ...
  std::string name;
  std::string type_name;
  u32 offset = 0;
  u32 size = 0;

  bool is_hidden() const { return kind.starts_with("hidden_"); }
};

struct kernel {
  std::string name;
  kernel_descriptor descriptor;
  u64 descriptor_offset = 0;      ///< From the start of the loaded image
  wave64_kernel driver_kernel{};  ///< What a launch uses. It refers to the code object's file

  // The rest comes from the metadata, which hand-written assembly may lack. It is for listings and messages.
  bool has_metadata = false;
  std::vector<kernel_parameter> parameters;
  u32 kernarg_size = 0;
  u32 max_workgroup = max_workgroup_size;
  std::optional<std::array<u32, 3>> required_workgroup;
  bool dynamic_stack = false;
  u32 sgpr_count = 0;
  u32 vgpr_count = 0;
  u32 agpr_count = 0;

  u64 get_entry_offset() const { return descriptor_offset + static_cast<u64>(descriptor.entry_offset); }
};

}  // namespace wave64
