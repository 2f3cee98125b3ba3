// Reads the line and toggle points that Verilator wrote.
#pragma once

#include <wave64/rtl_cosim/coverage/coverage_database.h>

namespace wave64::cosim {

/// `text` has a point for each instance. Those of one module are summed within each unit.
coverage_database parse_code_coverage(const std::string& text);

}  // namespace wave64::cosim
