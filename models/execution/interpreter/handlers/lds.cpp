// Micro-ops for DS, the local data share.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/memory_micro_ops.h>
#include <wave64/models/execution/interpreter/permute.h>
#include <wave64/models/execution/interpreter/stages.h>

namespace wave64::isa {
namespace {

/// In bytes. `n` applies only to instructions with two offsets.
i32 get_lds_offset(const micro_op_builder& builder, unsigned n) {
  const i32 unit = builder.get_definition().memory.offset_unit;
  const i32 offsets = builder.get_decoded().memory.offset;
  return unit == 0 ? offsets : (offsets >> 8 * n & 0xff) * unit;
}

void lower_lds(micro_op_builder& builder) {
  const instruction& decoded = builder.get_decoded();
  lane_access& access = builder.get_current().access = get_lane_access(builder);
  access.element_stride = get_lds_offset(builder, 1) - get_lds_offset(builder, 0);
  // Given the same offset twice, write2 writes only its first datum.
  if (access.command == lane_command::store && access.element_stride == 0) access.elements = 1;
  add_segment_address(builder, builder.read_source(0), {}, get_lds_offset(builder, 0));
  if (decoded.sources[2]) {
    const unsigned dword_count = access.dwords_per_element();
    // Unlike the other compare-and-swaps, DS takes the comparison value first.
    const bool is_compare_swap = access.atomic == atomic_op::compare_swap || access.atomic == atomic_op::fcompare_swap;
    add_write_data(builder, builder.read_source(is_compare_swap ? 2 : 1), dword_count);
    add_write_data(builder, builder.read_source(is_compare_swap ? 1 : 2), dword_count,
                   access.elements == 2 ? dword_count : lane_request::second_operand);
  } else {
    add_instruction_data(builder);
  }
  add_access(builder);
  add_write_back(builder, builder.get_result_slot(), decoded.result.dwords());
}

void lower_double_exchange(micro_op_builder& builder) {
  const unsigned dword_count = builder.get_definition().memory.access.dwords();
  builder.get_current().access = get_lane_access(builder);
  for (unsigned n = 0; n < 2; ++n) {
    add_segment_address(builder, builder.read_source(0), {}, get_lds_offset(builder, n));
    add_write_data(builder, builder.read_source(1 + n), dword_count);
    add_access(builder);
    add_write_back(builder, static_cast<slot>(slots::result + n * dword_count * wave_size), dword_count);
  }
  for (unsigned n = 0; n < 2 * dword_count; ++n) {
    const auto get_register_slot = [n](slot first) { return static_cast<slot>(first + n * wave_size); };
    builder.add(stages.move, get_register_slot(builder.get_result_slot()),
                {source::from_vector(get_register_slot(slots::result))});
  }
}

void lower_lane_addressed(micro_op_builder& builder) {
  const bool is_load = static_cast<bool>(builder.get_decoded().result);
  add_lane_id_address(builder, is_load ? lane_command::load : lane_command::store, 0xffff,
                      builder.get_decoded().memory.offset);
  add_instruction_data(builder);
  add_access(builder);
  add_write_back(builder, builder.get_result_slot(), is_load ? 1 : 0);
}

/// The two addresses of a src2 instruction. If the offset's top bit is set, the address's top bits hold the distance.
const micro_op* split_addresses(wave& w, const micro_op* op) {
  const lane_dwords addresses = *w.get_vector_registers(op->sources[0].offset);
  lane_dwords* const split = w.get_vector_registers(op->result);
  const bool has_lane_offsets = op->immediate >> 15 != 0;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    const i32 distance = static_cast<i32>(has_lane_offsets ? addresses[lane] : op->immediate << 17) >> 17;
    split[0][lane] = has_lane_offsets ? addresses[lane] & 0x1ffff : addresses[lane];
    split[1][lane] = split[0][lane] + 4 * static_cast<u32>(distance);
  }
  return op + 1;
}

/// The operand is another word of the LDS.
void lower_from_lds(micro_op_builder& builder) {
  const lane_access access = get_lane_access(builder);
  builder.add(split_addresses, slots::temp, {builder.read_source(0)},
              static_cast<u32>(builder.get_decoded().memory.offset));
  builder.get_current().access = {.space = segment::group, .size = access.size, .cache = {}};
  add_segment_address(builder, source::from_vector(slots::temp + wave_size), {}, 0);
  add_lds_access(builder);
  add_write_back(builder, slots::result, access.dwords());
  builder.add_instruction_copy().access = access;
  add_segment_address(builder, source::from_vector(slots::temp), {}, 0);
  add_write_data(builder, source::from_vector(slots::result), access.dwords());
  add_access(builder);
}

const micro_op* read_first_lane_result(wave& w, const micro_op* op) {
  w.file[op->result] = w.request->read_data[0][first_lane(w.exec()) % wave_size];
  return run_next(w, op);
}

/// Every lane adds or subtracts 1, and all receive the value that the first lane read.
void lower_count_lanes(micro_op_builder& builder) {
  builder.get_current().access = get_lane_access(builder);
  builder.add(stages.extract_field, slots::temp, {source::from_scalar(scalar_id::m0)},
              encode_sdwa_select(sdwa_select::word0));
  builder.add(stages.move, slots::result, {source::from_constant(1)});
  add_segment_address(builder, source::from_vector(slots::temp), {}, builder.get_decoded().memory.offset);
  add_write_data(builder, source::from_vector(slots::result), 1);
  add_access(builder);
  builder.add(read_first_lane_result, slots::special);
  builder.add(stages.move, builder.get_result_slot(), {source::from_scalar(slots::special)});
}

}  // namespace

void add_lds_handlers(handler_table& table) {
  table.bind(operation_kind::lds_access, lower_lds);
  table.bind(operation_kind::lds_access_with_lds_operand, lower_from_lds);
  table.bind(operation_kind::lds_double_exchange, lower_double_exchange);
  table.bind(operation_kind::lds_access_by_lane_id, lower_lane_addressed);
  table.bind(operation_kind::lds_count_lanes, lower_count_lanes);
  table.bind(operation_kind::swizzle, lower_swizzle);
  table.bind(operation_kind::permute_forward, lower_forward_permute);
  table.bind(operation_kind::permute_backward, lower_backward_permute);
}

}  // namespace wave64::isa
