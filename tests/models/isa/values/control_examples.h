#pragma once

#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {

/// Branches, traps, messages, hardware registers and register indexing.
std::vector<example> get_control_examples();

}  // namespace wave64::test
