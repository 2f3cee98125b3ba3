// How `wave64 exec` passes its options to the simulator in the program and in its children.
#pragma once

namespace wave64 {

/// A JSON object: `pid` is the program's top-level process, `options` are arguments for simulation_options, and
/// `failure_marker`, unless empty, is a file to create if RTL and model disagree.
inline constexpr const char* exec_request_variable = "WAVE64_EXEC";

}  // namespace wave64
