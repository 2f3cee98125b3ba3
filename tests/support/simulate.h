#pragma once

#include <functional>

#include <systemc>

namespace wave64::test {

/// Runs `body` in a SystemC thread of the design built so far, and returns when the simulation is idle.
void simulate(const std::function<void()>& body);

}  // namespace wave64::test
