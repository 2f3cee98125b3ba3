#include <algorithm>

#include <wave64/models/debug/instruction_observer.h>
#include <wave64/models/debug/lane_addressing.h>
#include <wave64/models/execution/code_cache.h>
#include <wave64/models/isa/atomic_alu.h>

namespace wave64 {
namespace {

const lane_dwords* get_vector_file(const isa::wave& w) {
  return reinterpret_cast<const lane_dwords*>(&w.file[isa::slots::vector(0)]);
}

/// Omits destinations that M0 or a lane select determines. Those are detected by comparing register values.
std::vector<isa::operand> get_destinations(const isa::instruction& decoded, isa::wave_mode mode) {
  const isa::instruction_definition& definition = *decoded.definition;
  const bool has_dynamic_destination =
      definition.operation == isa::operation_kind::write_lane ||
      definition.operation == isa::operation_kind::move_vector_to_indexed ||
      definition.operation == isa::operation_kind::move_vector_between_indexed ||
      (mode.has(isa::wave_mode::gpr_indexing) && isa::is_vector_alu(definition.format));
  if (mode.has(isa::wave_mode::vector_skip) && !isa::is_scalar(definition.format)) return {};
  std::vector<isa::operand> operands = decoded.operands();
  std::erase_if(operands, [&](const isa::operand& operand) {
    return operand.access == isa::direction::read ||
           (operand.has_lanes() ? has_dynamic_destination : definition.has(isa::writes_indexed));
  });
  return operands;
}

bool covers_register(const isa::operand& operand, unsigned number) { return number - operand.index < operand.dwords(); }

memory_write make_memory_write(const lane_request& request, unsigned lane, unsigned element) {
  const segment space = get_segment(request, lane);
  memory_write write{space, lane, get_element_address(request, space, lane, element), request.size};
  for (unsigned n = 0; n < request.dwords_per_element(); ++n)
    write.dwords.at(n) = request.write_data.at(element * request.dwords_per_element() + n)[lane];
  if (request.size < 4) write.dwords[0] &= (1U << 8 * request.size) - 1;
  if (request.command != lane_command::atomic) return write;
  const u64 value_mask = request.size == 8 ? ~u64{0} : ~u32{0};
  const u64 result = isa::compute_atomic(request.atomic, request.size, request.read_data.qword(lane) & value_mask,
                                         request.write_data.qword(lane) & value_mask,
                                         request.write_data.qword(lane, lane_request::second_operand) & value_mask,
                                         space == segment::group ? request.group_denormals : request.denormals);
  write.dwords = {static_cast<u32>(result), static_cast<u32>((result & value_mask) >> 32)};
  return write;
}

}  // namespace

wave_detail instruction_observer::resumed(const observed_wave& wave) {
  if (!wants(wave)) return wave_detail::none;
  const isa::code_cache_options& options = wave.code.get_options();
  const lane_dwords* const first = get_vector_file(wave.state);
  vectors_.assign(first, first + options.vector_register_count + options.accumulator_register_count);
  scalars_ = wave.state.scalar<decltype(scalars_)>(0);
  mode_ = wave.state.mode;
  current_.memory.clear();
  return wave_detail::instructions;
}

void instruction_observer::lanes_accessed(const observed_wave& /*wave*/,
                                          const isa::decoded_instruction& /*instruction*/,
                                          const lane_request& request) {
  if (request.command == lane_command::load) return;
  for (const unsigned lane : lanes_of(request.mask & ~request.failed)) {
    for (unsigned element = 0; element < request.elements; ++element) {
      const memory_write write = make_memory_write(request, lane, element);
      if (write.space != segment::group || write.address < request.group_size) current_.memory.push_back(write);
    }
  }
}

void instruction_observer::scalars_accessed(const observed_wave& /*wave*/,
                                            const isa::decoded_instruction& /*instruction*/, u64 address,
                                            array_view<const std::byte> bytes, access_kind kind) {
  if (kind != access_kind::write || bytes.empty()) return;
  current_.memory.push_back({.address = address, .size = static_cast<unsigned>(bytes.size())});
  std::memcpy(current_.memory.back().dwords.data(), bytes.data(), bytes.size());
}

void instruction_observer::ran(const observed_wave& wave, isa::decoded_instruction_list instructions) {
  if (instructions.empty()) return;
  current_.pc = instructions[0]->pc;
  current_.decoded = &instructions[0]->decoded;
  const std::vector<isa::operand> destinations = get_destinations(*current_.decoded, mode_);
  const lane_mask exec = u64{scalars_[isa::scalar_id::exec + 1]} << 32 | scalars_[isa::scalar_id::exec];
  find_vector_writes(wave, destinations, current_.decoded->definition->matrix.size != 0 ? all_lanes : exec);
  find_scalar_writes(wave.state, destinations);
  executed(wave, current_);
  current_.memory.clear();
}

void instruction_observer::find_scalar_writes(const isa::wave& w, array_view<const isa::operand> destinations) {
  const auto is_destination = [&](unsigned number) {
    return std::ranges::any_of(
        destinations, [&](const auto& operand) { return !operand.has_lanes() && covers_register(operand, number); });
  };
  current_.scalars.clear();
  for (u16 number = 0; number < isa::scalar_id::zero; ++number) {
    if (scalars_[number] != w.file[number] || is_destination(number))
      current_.scalars.push_back({number, w.file[number]});
    scalars_[number] = w.file[number];
  }
  if (is_destination(isa::scalar_id::scc)) current_.scalars.push_back({isa::scalar_id::scc, w.scc ? 1U : 0U});
  if (mode_.bits != w.mode.bits) current_.scalars.push_back({scalar_write::mode, w.mode.bits});
  mode_ = w.mode;
}

void instruction_observer::find_vector_writes(const observed_wave& wave, array_view<const isa::operand> destinations,
                                              lane_mask exec) {
  const unsigned first_accumulator = wave.code.get_options().vector_register_count;
  current_.vectors.clear();
  for (unsigned n = 0; n < vectors_.size(); ++n) {
    const bool accumulator = n >= first_accumulator;
    vector_write write{static_cast<u16>(accumulator ? n - first_accumulator : n), accumulator, 0,
                       get_vector_file(wave.state) + n};
    const auto kind = accumulator ? isa::operand_kind::accumulator : isa::operand_kind::vector;
    for (const isa::operand& operand : destinations)
      write.lanes |= operand.kind == kind && covers_register(operand, write.number) ? exec : 0;
    if (vectors_[n] != *write.values) {
      for (unsigned lane = 0; lane < wave_size; ++lane)
        write.lanes |= lane_mask{vectors_[n][lane] != (*write.values)[lane]} << lane;
      vectors_[n] = *write.values;
    }
    if (write.lanes != 0) current_.vectors.push_back(write);
  }
}

}  // namespace wave64
