// Micro-ops for FLAT, GLOBAL and SCRATCH.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/memory_micro_ops.h>

namespace wave64::isa {
namespace {

/// FLAT_SCRATCH holds the wave's base, or in its high half an offset from the queue's base in units of 256 bytes.
const micro_op* read_flat_scratch(wave& w, const micro_op* op) {
  const target t = op->origin->decoded.machine;
  const auto flat_scratch = w.scalar<u64>(scalar_id::flat_scratch(t));
  u64& base = w.request->scratch_base;
  base = has_feature(t, feature::flat_scratch_pointer) ? flat_scratch : base + (flat_scratch >> 32 << 8);
  return run_next(w, op);
}

void lower_flat(micro_op_builder& builder) {
  const instruction& decoded = builder.get_decoded();
  const segment space = builder.get_definition().memory.access.space;
  const i32 offset = decoded.memory.offset;
  builder.get_current().access = get_lane_access(builder);
  if (space == segment::scratch) {
    add_segment_address(builder, builder.read_source(0), builder.read_source(2), offset);
  } else if (decoded.sources[2]) {
    add_base_address(builder, builder.read_source(0), builder.read_source(2), offset);
  } else {
    add_pointer_address(builder, builder.read_source(0), offset);
  }
  if (space != segment::global && !builder.has_feature(feature::architected_flat_scratch))
    builder.add(read_flat_scratch);
  add_instruction_data(builder);
  add_access(builder);
  if (decoded.memory.lds) {
    add_lds_write_back(builder, 0x3fffc, offset);
  } else {
    add_write_back(builder, builder.get_result_slot(), decoded.result.dwords());
  }
}

}  // namespace

void add_flat_handlers(handler_table& table) { table.bind(operation_kind::flat_access, lower_flat); }

}  // namespace wave64::isa
