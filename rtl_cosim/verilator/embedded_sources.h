// The built-in RTL and the glue, which the library embeds so that it works wherever it is installed.
#pragma once

#include <span>
#include <string_view>

namespace wave64::cosim {

struct embedded_source {
  std::string_view name;
  std::string_view text;
};

std::span<const embedded_source> get_embedded_sources();

}  // namespace wave64::cosim
