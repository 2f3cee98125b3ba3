#include <cstring>
#include <sys/socket.h>
#include <sys/wait.h>

#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/guest/guest_monitor.h>
#include <wave64/platform/qemu/guest/qemu_command.h>

namespace wave64::qemu {
namespace {

using failure_kind = guest_failure::kind;

/// The period of the checks that have no descriptor to wait on.
constexpr std::chrono::milliseconds check_interval{50};
constexpr u64 max_kernel_log_bytes = u64{256} << 20;

}  // namespace

guest_monitor::guest_monitor(const guest_config& config, const boot_images& images)
    : program_name_(config.program.empty() ? "$SHELL" : config.program[0]),
      setup_failure_hint_(images.setup_failure_hint),
      boot_timeout_(config.boot_timeout),
      interactive_terminal_fd_(is_interactive(config) ? config.stream_fds[0] : -1),
      log_(config.kernel_log),
      progress_(config.shows_progress ? config.stream_fds[2] : -1) {
  std::array<int, 2> sockets{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) throw_file_error("create", "a socket");
  const file_descriptor qemu_socket(sockets[1]);
  forwarder_.emplace(file_descriptor(sockets[0]), config.stream_fds, interactive_terminal_fd_ >= 0);

  const memory_file kernel(images.kernel);
  const memory_file initramfs(images.initramfs);
  const qemu_fds fds{kernel.get_fd(), initramfs.get_fd(), log_.get_fd(), qemu_socket.fd()};
  std::vector<int> inherited_fds = config.device.inherited_fds;
  inherited_fds.insert(inherited_fds.end(), {fds.kernel, fds.initramfs, fds.kernel_log, fds.channel});
  qemu_.emplace(create_qemu_command(config, images.kernel_command_line, fds), inherited_fds);
}

guest_result guest_monitor::run(int stop_fd) {
  guest_result result;
  try {
    result.failure = forward_until_exit(stop_fd);
  } catch (const input_error& error) {
    result.failure = {failure_kind::stream_failed, error.what()};
  }
  qemu_->kill_and_reap();
  log_.update();
  if (result.failure && result.failure->cause != failure_kind::program_not_started &&
      result.failure->cause != failure_kind::stream_failed)
    result.failure->log_tail = log_.get_summary().get_tail();
  result.wait_status = forwarder_->get_wait_status().value_or(0);
  result.driver_log = log_.get_summary().get_driver_lines();
  result.kernel_log = log_.get_path();
  return result;
}

std::optional<guest_failure> guest_monitor::forward_until_exit(int stop_fd) {
  for (clock::time_point next_check_time = clock::now();;) {
    const auto [channel, input, output] = forwarder_->get_poll_requests();
    std::array requests{channel, input, output, pollfd{stop_fd, POLLIN, 0}};
    ::poll(requests.data(), requests.size(), check_interval.count());
    if (requests[3].revents != 0) return guest_failure{failure_kind::stopped, ""};
    forwarder_->transfer({requests[0], requests[1], requests[2]});

    if (forwarder_->get_wait_status()) return std::nullopt;
    if (const std::optional<int> error = forwarder_->get_start_error()) {
      return guest_failure{failure_kind::program_not_started,
                           fmt::format("cannot start {} in the guest: {}", program_name_, std::strerror(*error))};
    }
    if (forwarder_->is_escape_typed()) return guest_failure{failure_kind::stopped, "Ctrl-] stopped the guest"};
    if (forwarder_->has_program_started()) {
      progress_.erase();
      if (interactive_terminal_fd_ >= 0 && !raw_mode_ && !is_background_terminal(interactive_terminal_fd_)) {
        raw_mode_.emplace(interactive_terminal_fd_);
        forwarder_->update_window_size();
      }
    }
    if (clock::now() < next_check_time) continue;
    next_check_time = clock::now() + check_interval;
    if (std::optional<guest_failure> failure = check_guest()) return failure;
  }
}

std::optional<guest_failure> guest_monitor::check_guest() {
  const std::optional<int> qemu_status = qemu_->poll_status();
  log_.update();
  if (qemu_status && forwarder_->is_drained()) return diagnose_qemu_exit(*qemu_status);
  if (log_.get_size() > max_kernel_log_bytes) {
    return guest_failure{failure_kind::stream_failed,
                         fmt::format("the kernel log is over the limit of {} MiB", max_kernel_log_bytes >> 20)};
  }
  if (forwarder_->has_program_started()) {
    forwarder_->update_window_size();
    return std::nullopt;
  }

  const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(clock::now() - start_time_);
  const std::string& stage = log_.get_summary().get_stage();
  if (boot_timeout_.count() != 0 && elapsed >= boot_timeout_) {
    return guest_failure{failure_kind::boot_timeout,
                         fmt::format("the guest was still {} after the timeout of {} s", stage, boot_timeout_.count())};
  }
  progress_.show(fmt::format("wave64: {} ({} s)", stage, elapsed.count()));
  return std::nullopt;
}

guest_failure guest_monitor::diagnose_qemu_exit(int wait_status) const {
  const log_summary& summary = log_.get_summary();
  if (!summary.get_setup_error().empty()) {
    return {failure_kind::setup_failed,
            summary.get_setup_error() + (setup_failure_hint_.empty() ? "" : "; " + setup_failure_hint_)};
  }
  if (!summary.get_panic_reason().empty())
    return {failure_kind::kernel_panic, "the guest's kernel panicked: " + summary.get_panic_reason()};

  std::string message = "the guest reset or powered off before the program finished";
  if (WIFSIGNALED(wait_status)) {
    message =
        fmt::format("QEMU was killed by signal {} ({})", WTERMSIG(wait_status), ::strsignal(WTERMSIG(wait_status)));
  } else if (WEXITSTATUS(wait_status) != 0) {
    message = fmt::format("QEMU exited with status {}", WEXITSTATUS(wait_status));
  }
  std::string diagnostics = escape_control_chars(qemu_->get_diagnostics());
  diagnostics.erase(diagnostics.find_last_not_of('\n') + 1);
  return {failure_kind::qemu_exited, diagnostics.empty() ? message : message + ":\n" + diagnostics};
}

}  // namespace wave64::qemu
