#include <algorithm>
#include <cstring>

#include <wave64/models/compute_unit/timed/scalar_unit_timing.h>
#include <wave64/models/memory/cache/line_request.h>

namespace wave64 {
namespace {

/// The first destination register of a scalar load.
u32* get_scalar_destination(const pending_access& access) {
  return &access.wave->registers->file[access.block->get_first_instruction().result.index];
}

}  // namespace

scalar_unit_timing::scalar_unit_timing(timed_resources& resources, scalar_unit& unit)
    : to_cache("to_cache", resources.context.events, resources.responses), context_(resources.context), unit_(unit) {}

lane_status scalar_unit_timing::read_instructions(address_space_id space, u64 address, std::span<std::byte> bytes) {
  sc_core::sc_time ignored_delay;
  return unit_.access(space, address, bytes, access_kind::fetch, ignored_delay);
}

cycle scalar_unit_timing::look_up_instructions(u64 first, u64 end, cycle request_cycle) {
  const timing_config& config = context_.config;
  if (lines_.empty()) lines_.resize(config.instruction_cache_bytes / line_bytes);
  cycle ready_cycle = request_cycle;
  for (u64 line_index = first / line_bytes; line_index <= (end - 1) / line_bytes; ++line_index) {
    line& entry = lines_[line_index & (lines_.size() - 1)];
    const bool is_hit = entry.line_index == line_index;
    ++(is_hit ? context_.counts.hits : context_.counts.misses)[cache_level::instruction];
    if (!is_hit) entry = {line_index, request_cycle + config.scalar_latency + config.l2_latency - config.l1_latency};
    ready_cycle = std::max(ready_cycle, entry.ready_cycle);
  }
  return ready_cycle;
}

void scalar_unit_timing::build_request(pending_access& access, u64 address, std::span<std::byte> bytes,
                                       access_kind kind) {
  const bool is_load = kind == access_kind::read;
  const bool is_coherent = access.block->get_first_instruction().memory.cache.glc;
  const auto dword_count = static_cast<unsigned>(bytes.size() / 4);
  lane_request& request = access.request;
  static_cast<lane_access&>(request) = {.command = is_load ? lane_command::load : lane_command::store,
                                        .scope = is_coherent ? memory_scope::agent : memory_scope::work_item,
                                        .cache = {}};
  request.mask = lowest_lanes(dword_count);
  request.addresses.base = address;
  request.addresses.wide = false;
  for (unsigned n = 0; n < dword_count; ++n) request.addresses.low[n] = 4 * n;
  if (is_load) {
    std::memcpy(bytes.data(), get_scalar_destination(access), bytes.size());
  } else {
    std::memcpy(request.write_data[0].data(), bytes.data(), bytes.size());
  }
}

void scalar_unit_timing::write_back(const pending_access& access) {
  const lane_request& request = access.request;
  if (request.command != lane_command::load) return;
  std::copy_n(request.read_data[0].begin(), std::popcount(request.mask), get_scalar_destination(access));
}

}  // namespace wave64
