#include <cerrno>
#include <dlfcn.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/coverage/code_coverage.h>
#include <wave64/rtl_cosim/testbench/axi_atomics.h>
#include <wave64/rtl_cosim/verilator/rtl_design.h>

namespace wave64::cosim {
namespace {

/// Verilator's writers ignore a write that fails, so only `errno` indicates it.
template <class Writer>
bool write_and_check_errno(Writer write) {
  errno = 0;
  write();
  return errno != ENOSPC && errno != EDQUOT && errno != EFBIG && errno != EIO;
}

void check_waveform_path(const std::filesystem::path& path) {
  // The writer seeks, and starts by unlinking the path.
  if (is_stream(path)) throw input_error("cannot write waves to {}: FST needs a regular file", path.string());
  // It also maps a file of the signals' names, and gets SIGBUS if the disk is full.
  const std::filesystem::path directory = std::filesystem::absolute(path).parent_path();
  std::error_code ignored;
  if (std::filesystem::space(directory, ignored).available < 1 << 20) {
    throw input_error("cannot write waves in {}: less than 1 MiB is free", directory.string());
  }
}

}  // namespace

rtl_design::rtl_design(const rtl_run& run) : library_(run.library), operations_(run.operations) {
  if (!run.waves.empty()) check_waveform_path(run.waves);
  // It is never unloaded: Verilator's thread-local objects outlive any one simulation.
  void* const library = dlopen(std::filesystem::absolute(library_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw input_error("cannot load the RTL: {}", dlerror());
  auto* const make_context = reinterpret_cast<context_factory*>(dlsym(library, "wave64_rtl_context_3"));
  if (make_context == nullptr)
    throw input_error("{} was not built by this version of `wave64 verilate`; rebuild it", library_.string());

  std::vector<std::string> plusargs;
  std::vector<const char*> pointers;
  plusargs.reserve(run.plusargs.size());
  pointers.reserve(run.plusargs.size());
  for (const std::string& plusarg : run.plusargs) pointers.push_back(plusargs.emplace_back("+" + plusarg).c_str());
  context_.reset(make_context(static_cast<int>(pointers.size()), pointers.data(), run.power_up_seed));
  context_->is_quiet = run.is_quiet;
  if (const void* const operations = dlsym(library, "wave64_rtl_operations"))
    operations_ &= *static_cast<const operation_set*>(operations);

  for (const atomic_unit_kind kind : all_unit_kinds) {
    void* const factory_symbol = dlsym(library, ("wave64_rtl_" + name_of(kind)).c_str());
    units_.at(static_cast<std::size_t>(kind)).factory = reinterpret_cast<model_factory*>(factory_symbol);
    // A model cannot be added to an open waveform file.
    if (has(kind) && !run.waves.empty()) model(kind);
  }
  if (!run.waves.empty() && !context_->record_waves(run.waves.c_str())) {
    throw input_error("{} cannot write waves: build it with --waves", library_.string());
  }
}

bool rtl_design::close_waves() {
  return write_and_check_errno([&] { context_->close_waves(); });
}

bool rtl_design::write_line_coverage(const std::filesystem::path& path) {
  return write_and_check_errno([&] { context_->write_code_coverage(path.c_str(), false); });
}

coverage_database rtl_design::get_code_coverage() {
  const temporary_directory directory;
  const std::filesystem::path path = directory / "coverage.dat";
  if (!write_and_check_errno([&] { context_->write_code_coverage(path.c_str(), true); }))
    throw_file_error("write", path);
  return parse_code_coverage(read_file(path));
}

operation_set rtl_design::get_operations(atomic_unit_kind kind) {
  const unit_shape shape = model(kind).shape();
  const operation_set operations = operations_ & (shape.slave_data_bytes != 0 ? axi_operations : all_operations);
  if (operations == 0)
    throw input_error("--operations names none that {} in {} implements", shape.top_module, library_.string());
  return operations;
}

void rtl_design::require(atomic_unit_kind kind) const {
  if (!has(kind)) throw input_error("{} does not contain {}", library_.string(), get_top_module(kind));
}

rtl_model& rtl_design::model(atomic_unit_kind kind) {
  require(kind);
  unit& selected = units_.at(static_cast<std::size_t>(kind));
  if (!selected.model) selected.model.reset(selected.factory(*context_));
  return *selected.model;
}

}  // namespace wave64::cosim
