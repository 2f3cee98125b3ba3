#include <wave64/models/execution/block_decoder.h>
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/passes/optimiser.h>
#include <wave64/models/isa/timing.h>

namespace wave64::isa {
namespace {

const micro_op* raise_fault(wave& w, const micro_op* op) {
  return stop_wave(w, op, static_cast<wave_event>(op->immediate));
}
const micro_op* fall_through(wave& w, const micro_op* op) { return take_branch(w, op); }
const micro_op* exit_to_next_pc(wave& w, const micro_op* op) { return exit_block(w, op, op->origin->get_next_pc()); }

lane_status fetch_instruction(wave& w, target t, u64 pc, std::array<u32, 2>& words) {
  for (unsigned n = 0; n < (n == 0 ? 1 : get_instruction_dword_count(t, words[0])); ++n) {
    const u64 address = pc + 4 * u64{n};
    const lane_status status =
        w.host->access_scalars(address, std::as_writable_bytes(std::span(&words.at(n), 1)), access_kind::fetch);
    if (status != lane_status::ok) {
      w.fault = {0, address, access_kind::fetch, status};
      return status;
    }
  }
  return lane_status::ok;
}

void lower_instruction(micro_op_builder& builder) {
  const instruction_definition* definition = builder.get_decoded().definition;
  if (definition == nullptr) return builder.reject(wave_event::illegal_instruction);
  if (builder.mode.has(wave_mode::vector_skip) && !is_scalar(definition->format)) return;
  const memory_modifiers& memory = builder.get_decoded().memory;
  if (definition->has(excluded) || memory.gds || memory.tfe) return builder.reject(wave_event::unsupported_instruction);
  get_handler_table().get_lowering (*definition)(builder);
  builder.track_condition();
  // Under GPR indexing, micro-ops are specialised for one value of M0.
  const operand& result = builder.get_decoded().result;
  if (builder.mode.has(wave_mode::gpr_indexing) && result && !result.has_lanes()) builder.end_block();
}

}  // namespace

bool decode_block(wave& w, const code_cache_options& options, basic_block& target_block, unsigned max_instructions,
                  bool (*requires_own_block)(const instruction&)) {
  u64 pc = w.pc;
  u32 cycles = 0;
  bool ended = false;
  for (u32 count = 1; count <= max_instructions && !ended; ++count) {
    std::array<u32, 2> words{};
    if (fetch_instruction(w, options.machine, pc, words) != lane_status::ok) break;
    decoded_instruction& current = target_block.instructions.emplace_back();
    if (const auto decoded = decode(options.machine, words)) current.decoded = *decoded;
    if (requires_own_block != nullptr && requires_own_block(current.decoded)) {
      if (count > 1) {
        target_block.instructions.pop_back();
        break;
      }
      max_instructions = 1;
    }
    current.decoded.words = words;
    current.pc = pc;
    current.cumulative_instructions = count;
    current.issue_cycles = current.decoded.definition != nullptr ? get_issue_cycles(current.decoded) : 0;
    current.cumulative_cycles = cycles += current.issue_cycles;
    pc = current.get_next_pc();

    const std::size_t first_op = target_block.micro_ops.size();
    micro_op_builder builder(target_block, options, w.mode, w.m0());
    lower_instruction(builder);
    if (builder.get_rejection() != wave_event::none) {
      target_block.micro_ops.resize(first_op);
      target_block.def_uses.resize(first_op);
      builder.add(raise_fault, 0, {}, static_cast<u32>(builder.get_rejection()));
    }
    ended = builder.ends_block() || builder.get_rejection() != wave_event::none;
  }
  if (target_block.instructions.empty()) {
    w.event = wave_event::memory_fault;
    w.faulting_instruction = {};
    return false;
  }

  micro_op_builder builder(target_block, options, w.mode, w.m0());
  builder.add_instruction_copy().target = pc;
  builder.add(ended ? exit_to_next_pc : fall_through);
  simplify_block(target_block, options.path);
  // A caller runs the micro-ops of such an instruction one at a time.
  const bool has_own_block =
      requires_own_block != nullptr && requires_own_block(target_block.instructions.front().decoded);
  if (options.path != vector_path::portable && !has_own_block) {
    plan_relay(target_block, options.path);
  } else {
    select_handlers(target_block);
  }
  mark_live_conditions(target_block);
  target_block.def_uses = {};
  return true;
}

}  // namespace wave64::isa
