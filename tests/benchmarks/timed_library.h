#pragma once

#include <cmath>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>
#include <wave64/tests/system/rocm/exec.h>

namespace wave64::test {

/// A case of tests/system/rocm/programs/timed_libraries.hip under `wave64 exec`. Start-up and the warm-up call are
/// excluded.
class timed_library_call {
public:
  double cpu_seconds = INFINITY;
  double instruction_count = 0;

  timed_library_call(std::string name, std::vector<std::string> options)
      : name_(std::move(name)), options_(std::move(options)) {
    options_.insert(options_.end(), {"--stats", directory_ / "stats.json"});
    measure_seconds("0");
    baseline_instructions_ = read_total_instructions();
  }

  void run() {
    cpu_seconds = std::min(cpu_seconds, measure_seconds("2"));
    instruction_count = read_total_instructions() - baseline_instructions_;
  }

private:
  double measure_seconds(const std::string& call_count) const {
    const process_result result = run_exec(options_, {WAVE64_HIP_PROGRAMS "/timed_libraries", name_, call_count});
    if (result.status != 0) throw std::runtime_error(fmt::format("{} failed:\n{}", name_, result.errors));
    return std::stod(result.output);
  }
  double read_total_instructions() const {
    return document::from_json_file(directory_ / "stats.json").at("wave_instructions").as_double();
  }

  temporary_directory directory_;
  std::string name_;
  std::vector<std::string> options_;
  double baseline_instructions_ = 0;
};

}  // namespace wave64::test
