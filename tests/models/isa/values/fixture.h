// Runs code on the model's modules, from a compute unit to a memory on the platform's bus.
#pragma once

#include <functional>
#include <set>

#include <wave64/tests/models/isa/values/test_state.h>

namespace wave64::test {

using machine_code = std::vector<u32>;

struct run_result {
  std::string configuration;  ///< The vector path and the execution mode
  test_state after;
};

/// Builds the modules and calls `body` in a SystemC thread, so call it only once in a process.
void run_with_fixtures(const std::function<void()>& body);

/// Runs `code` until the wave has an event: on each of the host's vector paths, single-stepped without DMI, and
/// approximately timed. Adds the definitions of the executed instructions to `executed`.
std::vector<run_result> run_all_configurations(target machine, const machine_code& code, const test_state& before,
                                               std::set<const isa::instruction_definition*>& executed);

}  // namespace wave64::test
