#include <cstdlib>
#include <sstream>

#include <fmt/core.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/support/program.h>
#include <wave64/tests/system/kernels/gpu_run.h>

namespace wave64::test {
namespace {

void require_success(const process_result& result) {
  if (result.status != 0)
    throw std::runtime_error(fmt::format("exit status is {}; expected 0: {}", result.status, result.errors));
}

std::string generate_job(const kernel_batch& batch) {
  std::string dispatches;
  for (const std::string& kernel : batch.kernels) {
    dispatches += fmt::format(R"({}{{"kernel": "{}", "grid": [{}], "workgroup": [{}], "args": ["in", "out"]}})",
                              dispatches.empty() ? "" : ",\n", kernel, batch.workgroup_count * batch.workgroup_size,
                              batch.workgroup_size);
  }
  return R"({"code": "code.hsaco",
             "buffers": {"in": {"type": "u64", "file": "in"}, "out": {"type": "u64", "file": "out", "save": "saved"}},
             "dispatches": [)" +
         dispatches + "]}";
}

void write_values(const std::filesystem::path& path, const std::vector<u64>& values) {
  write_file(path, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(u64)});
}

}  // namespace

void run_clang(const string_list& arguments) {
  string_list command{"clang-19", "-w"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  require_success(run_program(command));
}

std::vector<u64> run_on_gpu(const kernel_batch& batch, const std::filesystem::path& source, isa::target t,
                            string_list clang_options, string_list run_options) {
  const temporary_directory directory;
  clang_options.insert(clang_options.end(), {"-target", "amdgcn-amd-amdhsa", fmt::format("-mcpu={}", isa::to_string(t)),
                                             "-nogpulib", source, "-o", directory / "code.hsaco"});
  run_clang(clang_options);
  write_values(directory / "in", batch.input);
  write_values(directory / "out", batch.output);
  write_file(directory / "job.json", generate_job(batch));

  run_options.insert(run_options.begin(), {"run", directory / "job.json"});
  const char* const extra_options = std::getenv("WAVE64_RUN_OPTIONS");
  std::istringstream words(extra_options != nullptr ? extra_options : "");
  for (std::string word; words >> word;) run_options.push_back(word);
  require_success(run_wave64(run_options));

  std::vector<u64> output(batch.output.size());
  input_file(directory / "saved").read(std::as_writable_bytes(std::span(output)));
  return output;
}

}  // namespace wave64::test
