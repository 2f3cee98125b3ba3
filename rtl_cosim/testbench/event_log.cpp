#include <algorithm>
#include <map>
#include <vector>

#include <fmt/core.h>

#include <wave64/rtl_cosim/testbench/event_log.h>

namespace wave64::cosim {

std::string event_log::format_since(u64 first_cycle) const {
  std::map<std::string_view, bench_event> longest_by_signal;
  for (const bench_event& event : events_) {
    if (event.cycle_count == 0 || event.first_cycle + event.cycle_count <= first_cycle) continue;
    bench_event& longest = longest_by_signal[event.signal];
    if (std::pair(event.cycle_count, event.first_cycle) > std::pair(longest.cycle_count, longest.first_cycle))
      longest = event;
  }
  std::vector<bench_event> selected;
  selected.reserve(longest_by_signal.size());
  for (const auto& [signal, event] : longest_by_signal) selected.push_back(event);
  std::ranges::stable_sort(selected, {}, &bench_event::first_cycle);

  std::string text;
  for (const auto& [kind, signal, cycle, cycle_count] : selected) {
    const std::string span = fmt::format("{} cycle{} from cycle {}", cycle_count, cycle_count == 1 ? "" : "s", cycle);
    switch (kind) {
    case event_kind::stall: text += fmt::format("\n  stall:   {} was low for {}", signal, span); break;
    case event_kind::latency: text += fmt::format("\n  latency: {} was delayed for {}", signal, span); break;
    case event_kind::gap: text += fmt::format("\n  gap:     no request for {}", span); break;
    case event_kind::reset: text += fmt::format("\n  reset:   in cycle {}", cycle); break;
    }
  }
  return text;
}

}  // namespace wave64::cosim
