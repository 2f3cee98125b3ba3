// The options of `run` and `exec` that trace and check waves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace CLI {
class App;
}

namespace wave64 {

struct debug_options {
  bool check = false;
  bool trace_all = false;
  std::string kernel;
  std::optional<std::array<u32, 3>> workgroup;
  std::optional<u32> wave;

  void add_options(CLI::App& app);

  bool traces_instructions() const { return trace_all || !kernel.empty() || workgroup || wave; }
  /// Throws an input_error if they are enabled, naming `conflicting_option` in the message.
  void reject_if_enabled(std::string_view conflicting_option) const;
};

}  // namespace wave64
