// Micro-ops for MUBUF and MTBUF.
#include <wave64/models/execution/interpreter/buffer_format.h>
#include <wave64/models/execution/interpreter/buffer_micro_ops.h>
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/memory_micro_ops.h>

namespace wave64::isa {
namespace {

constexpr u32 lds_offset_mask = 0xffff;

void lower_buffer(micro_op_builder& builder) {
  const instruction& decoded = builder.get_decoded();
  const memory_form& form = builder.get_definition().memory;
  const bool is_load = form.access.command == lane_command::load;
  builder.get_current().access = get_lane_access(builder);
  add_instruction_data(builder);
  if (form.component_count != 0 && !is_load) add_format_packing(builder);
  add_buffer_access(builder);
  if (form.component_count != 0 && is_load) add_format_unpacking(builder);
  if (decoded.memory.lds) {
    add_lds_write_back(builder, lds_offset_mask, decoded.memory.offset);
  } else {
    add_write_back(builder, builder.get_result_slot(), decoded.result.dwords());
  }
}

void lower_store_from_lds(micro_op_builder& builder) {
  add_lane_id_address(builder, lane_command::load, lds_offset_mask, builder.get_decoded().memory.offset);
  add_lds_access(builder);
  add_write_back(builder, slots::result, 1);
  builder.add_instruction_copy().access = get_lane_access(builder);
  add_write_data(builder, source::from_vector(slots::result), 1);
  add_buffer_access(builder);
}

}  // namespace

void add_buffer_handlers(handler_table& table) {
  table.bind(operation_kind::buffer_access, lower_buffer);
  table.bind(operation_kind::buffer_store_from_lds, lower_store_from_lds);
}

}  // namespace wave64::isa
