// The options that shape random traffic, for `cosim` and `regress`.
#pragma once

#include <wave64/rtl_cosim/stimulus/random_test.h>

namespace CLI {
class App;
}

namespace wave64 {

struct traffic_options {
  cosim::random_test test;
  std::vector<atomic_unit_kind> units;  ///< Empty unless --unit is given

  /// Registers the options, which the parser stores in this object.
  void add_options(CLI::App& app);
  /// Their group in the parser.
  static constexpr const char* group = "Traffic";
};

}  // namespace wave64
