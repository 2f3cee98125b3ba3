// The simulator's interface to the library that `wave64 exec` preloads. It is loaded at a process's first use of the
// GPU.
#include <latch>
#include <pthread.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <wave64/platform/kfd/device.h>
#include <wave64/platform/kfd/loaded_objects.h>
#include <wave64/platform/kfd/simulator_interface.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/document.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/commands/exec_request.h>
#include <wave64/sc_main/commands/machine_simulation.h>

namespace wave64 {
namespace {

/// The program's other threads are still running, so none of its exit handlers may run. Standard output is flushed.
[[noreturn]] void exit_process(exit_status status) {
  std::fflush(stdout);
  syscall(SYS_exit_group, status);
  __builtin_unreachable();
}

struct exec_request {
  simulation_options options;
  std::string failure_marker;
};

/// A child of the program writes `stats.1234.json` for `stats.json`.
void add_pid_to_output_names(simulation_options& options) {
  for (std::string* output : options.get_output_paths()) {
    std::filesystem::path path = *output;
    if (path.empty() || is_stream(path)) continue;
    *output = path.replace_extension(fmt::format(".{}{}", getpid(), path.extension().string()));
  }
}

exec_request read_request() {
  exec_request request;
  const char* const text = std::getenv(exec_request_variable);
  if (text == nullptr) return request;
  const document root = document::from_json(text, exec_request_variable);
  std::vector<std::string> reversed_arguments;
  for (const document& argument : root.at("options").get_elements())
    reversed_arguments.insert(reversed_arguments.begin(), argument.as_string());
  CLI::App app;
  request.options.add_options(app);
  app.parse(reversed_arguments);
  if (root.at("pid").as_unsigned() != static_cast<u64>(getpid())) add_pid_to_output_names(request.options);
  request.failure_marker = root.at("failure_marker").as_string();
  return request;
}

class hosted_gpu final : private kfd::listener {
public:
  hosted_gpu(kfd::gpu_thread& thread, const simulation_options& options, std::string failure_marker)
      : thread_(thread),
        failure_marker_(std::move(failure_marker)),
        model_(options, options.configure(options.get_requested_gpu().value_or(gpu_for(default_target)))),
        device_(model_.get_machine(), thread, *this, options.max_instructions) {
    model_.get_debugger().find_code = [this](u64 address) { return code_objects_.find(address); };
    std::thread([this] { exit_on_interrupt(); }).detach();
    // A thread allocates as it starts, and ASan's allocator stays locked in a child that was forked meanwhile.
    watcher_started_.wait();
  }

  kfd::gpu_thread& thread() { return thread_; }
  kfd::device& get_device() { return device_; }
  const debugger& get_debugger() { return model_.get_debugger(); }

  void on_allocate(u64 address, u64 bytes) {
    thread_.call(
        [&] { model_.get_debugger().add_buffer(address, bytes, fmt::format("the allocation at {:#x}", address)); });
  }
  void on_free(u64 address) {
    thread_.call([&] { model_.get_debugger().remove_buffer(address); });
  }

  void finish() {
    thread_.call([this] {
      deferred_signal_guard::deliver();
      if (std::exchange(finished_, true)) return;
      const exit_status status = run_finalizer([&] {
        output_files results;
        return model_.finish(results);
      });
      // A supervisor turns success into status 1, and preserves the program's non-zero status.
      const bool is_handled_by_supervisor = status == wrong_result && !failure_marker_.empty();
      if (status != success && !is_handled_by_supervisor) exit_process(status);
    });
  }

private:
  void exit_on_interrupt() {
    watcher_started_.count_down();
    deferred_signal_guard::wait();
    thread_.call([this] {
      run_finalizer([&] { return model_.finish_after_interrupt(); });
      deferred_signal_guard::deliver();
    });
  }

  void on_message(const std::string& message) override { report(message); }
  void on_time_slice_end() override { model_.flush_logs(); }

  void on_queue_stopped(const std::string& message, bool is_rocm_notified) override {
    report(message);
    const exit_status status = run_finalizer([&] { return model_.finish_after_stop(); });
    if (status != gpu_stopped || !is_rocm_notified) exit_process(status);
  }

  exit_status run_finalizer(const std::function<exit_status()>& finalizer) try {
    const exit_status status = finalizer();
    if (status == wrong_result && !failure_marker_.empty()) write_file(failure_marker_, "");
    return status;
  } catch (const input_error& error) {
    report(error.what());
    model_.discard_logs();
    return bad_input;
  }

  kfd::gpu_thread& thread_;
  std::string failure_marker_;
  deferred_signal_guard signal_guard_;
  kfd::loaded_objects code_objects_;
  machine_simulation model_;
  kfd::device device_;
  std::latch watcher_started_{1};
  bool finished_ = false;
};

/// After a fork it is the parent's, and is never used again.
hosted_gpu* gpu_instance = nullptr;
pid_t host_pid = 0;

void start_hosted_gpu() {
  const bool inherited = gpu_instance != nullptr;
  auto* const thread = new kfd::gpu_thread;
  thread->call([&] {
    // SystemC elaborates once in a context, and creates a new one if none is current.
    if (inherited) sc_core::sc_curr_simcontext = nullptr;
    install_report_handler();
    const exec_request request = read_request();
    gpu_instance = new hosted_gpu(*thread, request.options, request.failure_marker);
  });
  host_pid = getpid();
  if (inherited) return;
  pthread_atfork([] { host_pid == getpid() ? gpu_instance->thread().suspend() : void(); },
                 [] { host_pid == getpid() ? gpu_instance->thread().resume() : void(); }, nullptr);
}

}  // namespace
}  // namespace wave64

extern "C" {

[[gnu::visibility("default")]] const wave64_simulator* wave64_start_simulator() try {
  using wave64::gpu_instance;
  wave64::start_hosted_gpu();
  static wave64_simulator interface;
  interface = {
      .open = [](const char* path, int flags) { return gpu_instance->get_device().open(path, flags); },
      .owns_descriptor = [](int descriptor) { return gpu_instance->get_device().owns_descriptor(descriptor); },
      .ioctl = [](unsigned long request,
                  void* argument) { return gpu_instance->get_device().ioctl(request, argument); },
      .find_shared_memory = [](size_t offset,
                               size_t bytes) { return gpu_instance->get_device().find_shared_memory(offset, bytes); },
      .handle_host_fault =
          [](const void* address) {
            gpu_instance->get_device().handle_host_fault(reinterpret_cast<wave64::u64>(address));
          },
      .change_memory =
          [](const void* address, size_t bytes, void (*change)(void*), void* context) {
            gpu_instance->get_device().change_memory(reinterpret_cast<wave64::u64>(address), bytes,
                                                     [=] { change(context); });
          },
      .get_guard_bytes = [](size_t bytes) { return gpu_instance->get_debugger().get_guard_bytes(bytes); },
      .on_allocate = [](const void* address,
                        size_t bytes) { gpu_instance->on_allocate(reinterpret_cast<wave64::u64>(address), bytes); },
      .on_free = [](const void* address) { gpu_instance->on_free(reinterpret_cast<wave64::u64>(address)); },
      .finish = [] { gpu_instance->finish(); },
      .card_name = gpu_instance->get_device().get_topology().card_name.c_str(),
      .family = gpu_instance->get_device().get_topology().family};
  return &interface;
} catch (const std::exception& error) {
  wave64::report(error.what());
  wave64::exit_process(wave64::bad_input);
}

/// The linker redirects the registration of static destructors here, so they never run.
int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }

/// SystemC's library does not load without one.
[[gnu::visibility("default")]] int sc_main(int /*argc*/, char** /*argv*/) { return wave64::bad_input; }
}
