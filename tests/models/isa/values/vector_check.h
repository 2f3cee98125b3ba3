#pragma once

#include <wave64/tests/models/isa/values/suite.h>
#include <wave64/tests/models/isa/values/vector_form.h>

namespace wave64::test {

/// A state with operands for `form` in `lanes`. Those outside `edge_lanes` are normal numbers, so that the fast path
/// for waves without special values runs too.
test_state sample_vector_state(const vector_operation& operation, const vector_form& form, lane_mask lanes,
                               lane_mask edge_lanes);

/// Runs the suite's current code, which is `form`, and compares the result with the reference.
void check_vector_form(check_suite& checks, const vector_operation& operation, const vector_form& form,
                       const test_state& before);

}  // namespace wave64::test
