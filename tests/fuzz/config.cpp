// --config files.
#include <wave64/platform/job/config_file.h>
#include <wave64/tests/fuzz/harness.h>

void wave64::test::fuzz(std::string_view input) {
  validate(apply_config_file({}, document::from_json_file(write_input_file(input))));
}
