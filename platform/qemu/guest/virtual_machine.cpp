#include <csignal>
#include <future>
#include <sys/eventfd.h>
#include <thread>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/guest/boot_images.h>
#include <wave64/platform/qemu/guest/guest_monitor.h>
#include <wave64/platform/qemu/guest/virtual_machine.h>

namespace wave64::qemu {
namespace {

file_descriptor create_event() {
  file_descriptor event(::eventfd(0, EFD_CLOEXEC));
  if (event.fd() < 0) throw_file_error("create", "an eventfd");
  return event;
}

/// Blocks asynchronous signals in this thread, and so in any thread that it creates meanwhile.
class signal_blocker {
public:
  signal_blocker() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int synchronous : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigdelset(&signals, synchronous);
    pthread_sigmask(SIG_BLOCK, &signals, &previous_mask_);
  }
  ~signal_blocker() { pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr); }

private:
  sigset_t previous_mask_{};
};

}  // namespace

struct virtual_machine::impl {
  /// QEMU dies with the thread that forked it, so that must be this one, which outlives it.
  void run_thread(const guest_config& config, const boot_images& images, std::promise<void> started) {
    std::optional<guest_monitor> monitor;
    try {
      monitor.emplace(config, images);
    } catch (...) {
      started.set_exception(std::current_exception());
      return;
    }
    kernel_log_path = monitor->get_kernel_log_path();
    started.set_value();  // `config` and `images` are invalid from here on
    result = monitor->run(stop_event.fd());
    monitor.reset();
    ::eventfd_write(exit_event.fd(), 1);
  }

  file_descriptor stop_event = create_event();
  file_descriptor exit_event = create_event();
  std::string stop_reason;
  std::filesystem::path kernel_log_path;
  guest_result result;
  std::jthread thread;
};

virtual_machine::virtual_machine(const guest_config& config) : impl_(std::make_unique<impl>()) {
  const boot_images images = create_boot_images(config);
  std::promise<void> started;
  std::future<void> start_result = started.get_future();
  {
    const signal_blocker blocker;
    impl_->thread =
        std::jthread(&impl::run_thread, impl_.get(), std::cref(config), std::cref(images), std::move(started));
  }
  start_result.get();
}

virtual_machine::~virtual_machine() { stop(""); }

int virtual_machine::get_exit_fd() const { return impl_->exit_event.fd(); }

const std::filesystem::path& virtual_machine::get_kernel_log_path() const { return impl_->kernel_log_path; }

void virtual_machine::stop(std::string reason) {
  impl_->stop_reason = std::move(reason);
  ::eventfd_write(impl_->stop_event.fd(), 1);
}

guest_result virtual_machine::finish() {
  if (impl_->thread.joinable()) impl_->thread.join();
  guest_result result = impl_->result;
  if (result.failure && result.failure->message.empty()) result.failure->message = impl_->stop_reason;
  return result;
}

}  // namespace wave64::qemu
