// What each register block is connected to.
#pragma once

#include <wave64/models/amdgpu/card.h>
#include <wave64/models/amdgpu/pci_observer.h>
#include <wave64/models/amdgpu/register_space.h>
#include <wave64/models/control/command_processor.h>

namespace wave64::amdgpu {

struct block_context {
  card_parameters card;
  queue_services& services;
  command_processor& queues;
  mmu& translator;
  lane_adapter& port;
  register_space registers{};
  std::vector<pci_observer*> observers{};

  /// All queues of a card have the same clock offset.
  u64 get_clock_count(const sc_core::sc_time& time) const {
    return (to_timestamp(time) + services.clock_offsets[0]) / services.timestamp_period_ns;
  }

  template <class Method, class... Arguments>
  void notify(Method method, const sc_core::sc_time& time, const Arguments&... arguments) const {
    for (pci_observer* observer : observers) (observer->*method)(time, arguments...);
  }
};

}  // namespace wave64::amdgpu
