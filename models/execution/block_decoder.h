// Fetches, decodes, lowers and optimises a block of instructions.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// Decodes the block at `w.pc` into the empty `target_block`. A block continues past conditional branches, and an
/// instruction that `requires_own_block` is alone in its block. Returns false, with the fault in `w`, if the first
/// instruction cannot be fetched.
bool decode_block(wave& w, const code_cache_options& options, basic_block& target_block, unsigned max_instructions,
                  bool (*requires_own_block)(const instruction&) = nullptr);

}  // namespace wave64::isa
