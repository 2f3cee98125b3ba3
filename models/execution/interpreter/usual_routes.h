// The source routes for which a common micro-op has specialised handlers.
#pragma once

#include <wave64/models/execution/ir/micro_op.h>

namespace wave64::isa {

struct route_list {
  std::array<source_routes, 64> routes{};
  std::size_t size = 0;
};

/// For AVX2, where any other route goes through memory. Only a square reads the relay twice.
constexpr route_list list_routes_for_one_dword(const def_use_info& def_use) {
  route_list list;
  for (unsigned uniform = 0; uniform < 8; ++uniform) {
    for (const unsigned relayed : {0b000U, 0b001U, 0b010U, 0b100U, 0b011U}) {
      source_routes routes;
      bool is_possible = (uniform & relayed) == 0 && (relayed == 0 || !def_use.exceeds_relay(1));
      for (unsigned n = 0; n < 3; ++n) {
        routes.uniform.at(n) = (uniform >> n & 1) != 0;
        routes.relayed.at(n) = (relayed >> n & 1) != 0 ? source::get_latest_bit(0) : 0;
        const unsigned dword_count = def_use.source_dword_counts.at(n);
        is_possible &= routes.relayed.at(n) != 0 ? dword_count == 1 : dword_count != 0 || !routes.uniform.at(n);
      }
      if (is_possible) list.routes.at(list.size++) = routes;
    }
  }
  return list;
}

/// For AVX-512. At most one source is uniform, and each relay entry is read at most once.
constexpr route_list list_routes_for_two_dwords(const def_use_info& def_use) {
  constexpr unsigned position_count = 6;  // Two dwords of each source. The value `position_count` means none.
  const auto exists = [&](unsigned position) {
    return position == position_count || position % 2 < def_use.source_dword_counts.at(position / 2);
  };
  route_list list;
  for (unsigned choice = 0; choice < (position_count + 1) * (position_count + 1) * 4; ++choice) {
    const unsigned latest = choice % (position_count + 1),
                   earlier = choice / (position_count + 1) % (position_count + 1);
    const unsigned uniform = 2 * (choice / (position_count + 1) / (position_count + 1));
    if (!exists(latest) || !exists(earlier) || !exists(uniform) || (latest == earlier && latest != position_count))
      continue;
    if (uniform != position_count && (latest / 2 == uniform / 2 || earlier / 2 == uniform / 2)) continue;
    source_routes& routes = list.routes.at(list.size++);
    if (latest != position_count) routes.relayed.at(latest / 2) |= source::get_latest_bit(latest % 2);
    if (earlier != position_count) routes.relayed.at(earlier / 2) |= source::get_earlier_bit(earlier % 2);
    if (uniform != position_count) routes.uniform.at(uniform / 2) = true;
  }
  return list;
}

}  // namespace wave64::isa
