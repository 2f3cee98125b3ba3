#include <fmt/core.h>

#include <wave64/models/debug/register_names.h>
#include <wave64/models/debug/register_use.h>
#include <wave64/models/debug/sanitizer/wait_counts.h>

namespace wave64 {
namespace {

constexpr unsigned max_lgkm_count = 15;
constexpr unsigned get_max_vm_count(isa::target t) { return has_feature(t, feature::extended_vmcnt) ? 63 : 15; }

}  // namespace

std::optional<finding> wait_counts::issue(const isa::decoded_instruction& next, bool accessed_lds) {
  const isa::instruction_definition& definition = *next.decoded.definition;
  if (definition.operation == isa::operation_kind::wait_for_counters) {
    apply_waitcnt(next.decoded);
    return std::nullopt;
  }
  const channel load_channel = is_vector_memory(definition.format)      ? channel::vector_memory
                               : definition.format == isa::encoding::ds ? channel::lds
                                                                        : channel::unordered;
  std::optional<finding> result = find_early_use(next.decoded, load_channel);
  // One missing s_waitcnt is one finding, however often the register is used.
  if (result)
    std::erase_if(pending_, [&](const pending_load& pending) { return pending.load->pc == result->cause->pc; });
  if (load_channel != channel::unordered || definition.format == isa::encoding::smem)
    enqueue_access(next, load_channel);
  if (accessed_lds && definition.format == isa::encoding::flat) enqueue_access(next, channel::unordered);
  return result;
}

std::optional<finding> wait_counts::find_early_use(const isa::instruction& next, channel load_channel) const {
  if (pending_.empty()) return std::nullopt;
  for (const isa::operand& operand : next.operands()) {
    const register_range used = register_range::from_operand(operand);
    for (const pending_load& pending : pending_) {
      const bool is_ordered_write =
          is_written(operand) && load_channel == pending.load_channel && load_channel != channel::unordered;
      const auto number = used.find_overlap(register_range::from_operand(pending.load->decoded.result));
      if (!number || is_ordered_write) continue;
      const std::string counter = pending.load_channel == channel::vector_memory ? "vmcnt" : "lgkmcnt";
      return finding{.kind = finding_kind::missing_waitcnt,
                     .what = fmt::format("{} is {} while its load is outstanding; it needs s_waitcnt {}({})",
                                         format_register_name(next.machine, used.kind, *number),
                                         is_read(operand) ? "read" : "written", counter, pending.younger_count),
                     .cause = instruction_location{pending.load->pc, pending.load->decoded.words}};
    }
  }
  return std::nullopt;
}

void wait_counts::apply_waitcnt(const isa::instruction& waitcnt) {
  const unsigned bits = waitcnt.immediate;
  const unsigned vm = ((bits & 15) | bits >> 14 << 4) & get_max_vm_count(waitcnt.machine);
  const unsigned lgkm = bits >> 8 & max_lgkm_count;
  std::erase_if(pending_, [&](const pending_load& pending) {
    return pending.younger_count >= (pending.load_channel == channel::vector_memory ? vm : lgkm);
  });
}

void wait_counts::enqueue_access(const isa::decoded_instruction& next, channel load_channel) {
  for (pending_load& pending : pending_)
    pending.younger_count += pending.load_channel == load_channel && load_channel != channel::unordered ? 1 : 0;
  // The wave stalls while a counter is at its maximum.
  const unsigned max_count =
      load_channel == channel::vector_memory ? get_max_vm_count(next.decoded.machine) : max_lgkm_count;
  std::erase_if(pending_, [&](const pending_load& pending) {
    return pending.load_channel == load_channel && (pending.younger_count >= max_count || pending.load == &next);
  });
  if (next.decoded.result) pending_.push_back({&next, load_channel});
}

}  // namespace wave64
