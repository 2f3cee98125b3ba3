#include <algorithm>
#include <span>

#include <fmt/core.h>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/rtl_cosim/testbench/coverage.h>

namespace wave64::cosim {
namespace {

constexpr std::array collision_names{"no lanes collide", "some lanes collide", "all lanes collide"};

/// An index into `collision_names`.
std::size_t classify_collision(const transaction& sampled) {
  std::array<u64, wave_size> addresses{};
  const auto end = std::ranges::transform(sampled.lanes, addresses.begin(), &lane_op::address).out;
  std::sort(addresses.begin(), end);
  if (std::adjacent_find(addresses.begin(), end) == end) return 0;
  return addresses.front() == *(end - 1) ? 2 : 1;
}

constexpr std::array<u64, 6> min_delays{0, 1, 2, 16, 256, 1024};
constexpr std::array delay_names{
    "0 cycles", "1 cycle", "2 to 15 cycles", "16 to 255 cycles", "256 to 1023 cycles", "1024 cycles or more"};

/// There is a bin for each name.
coverage_group make_group(std::string name, std::span<const u64> hits, std::span<const char* const> bin_names) {
  coverage_group group{std::move(name), {}};
  for (std::size_t bin = 0; bin < bin_names.size(); ++bin) group.bins.push_back({bin_names[bin], hits[bin]});
  return group;
}

template <std::size_t Count>
void count_thresholds(std::array<u64, Count>& hits, u64 value, const std::array<u64, Count>& thresholds) {
  for (std::size_t bin = 0; bin < Count; ++bin) hits.at(bin) += value >= thresholds.at(bin) ? 1U : 0U;
}

}  // namespace

void functional_coverage::sample_transaction(const transaction& completed, bool stalled) {
  const auto op = static_cast<std::size_t>(completed.op);
  const std::size_t width = completed.size / 8;
  ++cross_.at(op).at(width).at(completed.returns ? 1 : 0).at(classify_collision(completed)).at(stalled ? 1 : 0);
  ++denormals_.at(op).at(width).at(static_cast<std::size_t>(completed.denormals));
  const bool is_full_mask = completed.lanes.size() == wave_size;
  ++masks_.at(completed.lanes.size() == 1 ? 0 : (is_full_mask ? 2 : 1));
}

void functional_coverage::sample_stale_read(unsigned distance) {
  if (distance - 1 < forwarding_.size()) ++forwarding_.at(distance - 1);
}

std::size_t functional_coverage::classify_delay(u64 cycle_count) {
  return static_cast<std::size_t>(std::ranges::upper_bound(min_delays, cycle_count) - min_delays.begin() - 1);
}

void functional_coverage::sample_transfer(channel port, u64 stall_cycles, bool has_waited_for_valid) {
  const auto index = static_cast<std::size_t>(port);
  ++stalls_.at(index).at(classify_delay(stall_cycles));
  if (has_waited_for_valid) ++waits_.at(index);
}

void functional_coverage::sample_reset(const reset_conditions& conditions) {
  const auto& [is_busy, has_request, has_stalled_response, has_outstanding_read, has_stalled_write] = conditions;
  const std::array holds{!is_busy, is_busy, has_request, has_stalled_response, has_outstanding_read, has_stalled_write};
  for (std::size_t bin = 0; bin < holds.size(); ++bin) resets_.at(bin) += holds.at(bin) ? 1U : 0U;
}

void functional_coverage::sample_episode(u64 transaction_count, u64 count_since_reset) {
  count_thresholds(episode_lengths_, transaction_count, {16, 256});
  count_thresholds(runs_, count_since_reset, {256, 4096, 65536});
}

void functional_coverage::add_operation_groups(std::vector<coverage_group>& groups, operation_set operations) const {
  coverage_group cross{"operation x width x return x collision x stall", {}};
  coverage_group denormals{"float operation x width x denormal mode", {}};
  for (const unsigned index : lanes_of(operations)) {
    const auto op = static_cast<atomic_op>(index);
    for (unsigned width = 0; width < (is_packed(op) ? 1 : 2); ++width) {
      const std::string label = fmt::format("{}, {} bits", isa::to_string(op), 32 << width);
      for (unsigned bin = 0; bin < 12; ++bin) {
        const unsigned returns = bin / 6;
        const unsigned collision = bin / 2 % 3;
        const unsigned stalled = bin % 2;
        cross.bins.push_back({fmt::format("{}, {}return, {}, {}stalled", label, returns != 0 ? "" : "no ",
                                          collision_names.at(collision), stalled != 0 ? "" : "not "),
                              cross_.at(index).at(width).at(returns).at(collision).at(stalled)});
      }
      for (unsigned mode = 0; mode < 4 && is_scalar_float(op); ++mode)
        denormals.bins.push_back({fmt::format("{}, mode {}", label, mode), denormals_.at(index).at(width).at(mode)});
    }
  }
  groups.push_back(std::move(cross));
  if (!denormals.bins.empty()) groups.push_back(std::move(denormals));
}

std::vector<coverage_group> functional_coverage::get_groups(atomic_unit_kind kind, operation_set operations) const {
  std::vector<coverage_group> groups;
  add_operation_groups(groups, operations);
  const auto add = [&](std::string name, std::span<const u64> hits, const std::vector<const char*>& bin_names) {
    groups.push_back(make_group(std::move(name), hits, bin_names));
  };
  add("forwarding distance", forwarding_, {"1", "2", "3"});
  add("lane mask", masks_, {"one lane", "some lanes", "all lanes"});
  add("tags in flight", in_flight_, {"1", "2", "3", "4 or more"});
  add("tag", tags_, {"next in sequence", "unrelated", "reused at once", "one bit from the previous"});

  // The LDS unit's SRAMs never stall.
  const bool is_l2 = kind == atomic_unit_kind::l2;
  coverage_group waits{"ready waits for valid", {}};
  for (const channel port : std::span(all_channels).first(is_l2 ? all_channels.size() : 1)) {
    const auto index = static_cast<std::size_t>(port);
    groups.push_back(make_group(fmt::format("{} stall", get_channel_name(port)), stalls_.at(index), delay_names));
    waits.bins.push_back({std::string(get_channel_name(port)), waits_.at(index)});
  }
  groups.push_back(std::move(waits));
  if (is_l2)
    groups.push_back(make_group("read latency", std::span(latencies_).subspan(1), std::span(delay_names).subspan(1)));
  groups.push_back(make_group("gap before a request", gaps_, delay_names));

  std::vector reset_names{"while idle", "while busy", "with a request", "with a stalled response"};
  if (is_l2) reset_names.insert(reset_names.end(), {"with an outstanding read", "with a stalled write"});
  add("reset", resets_, reset_names);
  add("last written word changes", external_writes_, {"while idle", "during a reset"});
  add("transactions in an episode", episode_lengths_, {"16 or more", "256 or more"});
  add("transactions without a reset", runs_, {"256 or more", "4096 or more", "65536 or more"});
  return groups;
}

}  // namespace wave64::cosim
