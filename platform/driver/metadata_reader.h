// Decodes the MessagePack of an NT_AMDGPU_METADATA note, without recursion. Every function is safe for any contents.
#pragma once

#include <wave64/platform/driver/launch.h>

/// Returns false if the note is malformed.
bool wave64_metadata_visit_kernels(struct wave64_bytes note, uint32_t code_version, wave64_kernel_visitor* visit,
                                   void* context);

/// Removes the first parameter from `*parameters`. Returns false if there is none, or if it is malformed.
bool wave64_metadata_take_parameter(struct wave64_bytes* parameters, struct wave64_parameter* parameter);
