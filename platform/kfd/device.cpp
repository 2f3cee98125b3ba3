#include <algorithm>
#include <unistd.h>

#include <fmt/core.h>

#include <wave64/models/compute_unit/launch.h>
#include <wave64/platform/kfd/device.h>
#include <wave64/platform/kfd/ioctl_error.h>
#include <wave64/platform/kfd/simulator_interface.h>

namespace wave64::kfd {
namespace {

/// ROCm 5 issues this ioctl at every start. Linux's driver does not implement it either, so it is not reported.
constexpr unsigned long debugger_probe_ioctl = 0x82;

void get_process_apertures(kfd_ioctl_get_process_apertures_new_args& request) {
  constexpr u64 aperture_last = 0xffff'ffff;
  if (std::exchange(request.num_of_nodes, 1) == 0) return;
  require(request.kfd_process_device_apertures_ptr != 0, EFAULT);
  *reinterpret_cast<kfd_process_device_apertures*>(request.kfd_process_device_apertures_ptr) = {
      .lds_base = default_group_aperture,
      .lds_limit = default_group_aperture + aperture_last,
      .scratch_base = default_scratch_aperture,
      .scratch_limit = default_scratch_aperture + aperture_last,
      .gpuvm_base = 1 << 16,
      .gpuvm_limit = machine::ram_base - 1,
      .gpu_id = gpu_id,
      .pad = 0};
}

/// For thunk clients that compute surface layouts. All tiling modes are linear.
void get_tile_config(isa::target target, kfd_ioctl_get_tile_config_args& request) {
  constexpr u32 linear_aligned = 1 << 2;
  const auto fill = [](u64 table, u32& entry_count, u32 max_entries, u32 value) {
    entry_count = std::min(entry_count, max_entries);
    require(table != 0 || entry_count == 0, EFAULT);
    std::fill_n(reinterpret_cast<u32*>(table), entry_count, value);
  };
  fill(request.tile_config_ptr, request.num_tile_configs, 32, linear_aligned);
  fill(request.macro_tile_config_ptr, request.num_macro_tile_configs, 16, 0);
  request.gb_addr_config = target < isa::target::gfx900 ? 0x22011003 : 0x2a114042;  // Fiji's and Vega's
  request.num_banks = 2;
  request.num_ranks = 0;
}

/// The map and unmap ioctls take an array of GPU ids.
template <class Request>
void validate_device_ids(Request& request) {
  require(request.n_devices > 0);
  require(request.device_ids_array_ptr != 0, EFAULT);
  const std::span ids(reinterpret_cast<const u32*>(request.device_ids_array_ptr), request.n_devices);
  require(std::ranges::count(ids, gpu_id) == request.n_devices);
}

std::string get_ioctl_name(unsigned long request) {
  static const std::map<unsigned long, std::string_view> unsupported_ioctls{{0x06, "GET_PROCESS_APERTURES"},
                                                                            {0x0d, "DBG_REGISTER"},
                                                                            {0x1b, "GET_QUEUE_WAVE_STATE"},
                                                                            {0x1c, "GET_DMABUF_INFO"},
                                                                            {0x1d, "IMPORT_DMABUF"},
                                                                            {0x1e, "ALLOC_QUEUE_GWS"},
                                                                            {0x1f, "SMI_EVENTS"},
                                                                            {0x20, "SVM"},
                                                                            {0x22, "CRIU_OP"},
                                                                            {0x24, "EXPORT_DMABUF"},
                                                                            {0x25, "RUNTIME_ENABLE"},
                                                                            {0x26, "DBG_TRAP"}};
  const auto it = unsupported_ioctls.find(_IOC_NR(request));
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || it == unsupported_ioctls.end()) return fmt::format("{:#x}", request);
  return fmt::format("AMDKFD_IOC_{}", it->second);
}

}  // namespace

/// Like the kernel, matches an ioctl by its number and not its size, since argument structs grow between releases.
class device::ioctl_call {
public:
  ioctl_call(unsigned long request, void* argument) : request_(request), argument_(argument) {}

  /// If the request matches `expected_request`, calls `handler` and returns true.
  template <class Handler>
  bool try_handle(unsigned long expected_request, Handler handler) const {
    if (_IOC_TYPE(request_) != _IOC_TYPE(expected_request) || _IOC_NR(request_) != _IOC_NR(expected_request))
      return false;
    invoke_handler(std::function(handler));
    return true;
  }

private:
  template <class Arguments>
  void invoke_handler(const std::function<void(Arguments&)>& handler) const {
    require(argument_ != nullptr, EFAULT);
    const std::size_t size = std::min<std::size_t>(_IOC_SIZE(request_), sizeof(Arguments));
    Arguments arguments{};
    std::memcpy(&arguments, argument_, size);
    if constexpr (requires { arguments.gpu_id; } && !std::is_same_v<Arguments, kfd_ioctl_get_clock_counters_args>) {
      require(arguments.gpu_id == gpu_id);
    }
    handler(arguments);
    if ((_IOC_DIR(request_) & _IOC_READ) != 0) std::memcpy(argument_, &arguments, size);
  }

  unsigned long request_;
  void* argument_;
};

device::device(machine& host, gpu_thread& thread, listener& event_listener, u64 instruction_limit)
    : machine_(host),
      thread_(thread),
      listener_(event_listener),
      topology_(host.gpu.config()),
      memory_(host, file_),
      queues_(host, memory_, events_, event_listener, instruction_limit) {
  thread.set_service([this] {
    try {
      return queues_.poll();
    } catch (const std::exception& error) {
      listener_.on_queue_stopped(error.what(), false);
      return gpu_activity::off;
    }
  });
}

int device::open(std::string_view path, int flags) const {
  if (path == WAVE64_KFD_PATH || path == topology_.render_node) return file_.open(flags);
  const auto found = topology_.files.find(path);
  return found == topology_.files.end() ? -ENOENT : open_text_file(found->second, flags);
}

void device::change_memory(u64 address, u64 bytes, const std::function<void()>& change) {
  if (thread_.is_current() || bytes == 0 || !memory_.overlaps_user_memory(address, bytes)) return change();
  thread_.call([&] { memory_.change_user_memory(address, bytes, change); });
}

/// The faulting access can be neither completed nor unwound. Its thread blocks forever, and a new one handles ioctls.
void device::handle_host_fault(u64 address) {
  if (!gpu_thread::is_simulator_thread()) return;
  const std::optional<u64> gpu_address = memory_.find_gpu_address(address);
  if (!gpu_address) return;
  // Several workers can fault at once.
  if (!has_host_fault_.exchange(true))
    thread_.restart([this, at = *gpu_address] { queues_.abandon_after_host_fault(at); });
  for (;;) ::pause();
}

int device::ioctl(unsigned long request, void* argument) try {
  const ioctl_call call(request, argument);
  if (handle_event_ioctl(call)) return 0;
  if (call.try_handle(AMDKFD_IOC_GET_CLOCK_COUNTERS,
                      [&](kfd_ioctl_get_clock_counters_args& clocks) { read_clocks(clocks); }))
    return 0;
  thread_.call([&] {
    if (handle_memory_ioctl(call) || handle_queue_ioctl(call) || handle_setup_ioctl(call)) return;
    if (_IOC_NR(request) != debugger_probe_ioctl) {
      notify_once(fmt::format("the ioctl {} is not modelled, and fails", get_ioctl_name(request & 0xffff'ffff)));
    }
    throw ioctl_error{ENOTTY};
  });
  return 0;
} catch (const ioctl_error& error) {
  return -error.error_code;
} catch (const std::bad_alloc&) {
  return -ENOMEM;
}

void device::notify_once(const std::string& message) {
  if (reported_messages_.insert(message).second) listener_.on_message(message);
}

bool device::handle_event_ioctl(const ioctl_call& call) {
  return call.try_handle(AMDKFD_IOC_WAIT_EVENTS, [&](kfd_ioctl_wait_events_args& request) {
    thread_.request_poll();  // The caller has probably just rung a doorbell
    events_.wait(request);
  }) || call.try_handle(AMDKFD_IOC_SET_EVENT, [&](kfd_ioctl_set_event_args& request) {
    events_.set(request.event_id);
    thread_.request_poll();  // A queue may be waiting for the signal
  }) || call.try_handle(AMDKFD_IOC_RESET_EVENT, [&](kfd_ioctl_reset_event_args& request) {
    events_.reset(request.event_id);
  }) || call.try_handle(AMDKFD_IOC_CREATE_EVENT, [&](kfd_ioctl_create_event_args& request) {
    create_event(request);
  }) || call.try_handle(AMDKFD_IOC_DESTROY_EVENT, [&](kfd_ioctl_destroy_event_args& request) {
    events_.destroy(request.event_id);
  });
}

/// The first request passes the buffer object that holds the mailboxes. If it passes none, the driver allocates one.
void device::create_event(kfd_ioctl_create_event_args& request) {
  if (request.event_page_offset != 0 || !events_.has_mailboxes()) {
    thread_.call([&] {
      if (request.event_page_offset == 0 && events_.has_mailboxes()) return;
      const shared_file::region page = request.event_page_offset != 0
                                           ? memory_.pin(request.event_page_offset)
                                           : file_.allocate(KFD_SIGNAL_EVENT_LIMIT * sizeof(u64));
      events_.set_mailboxes(page.bytes);
      mailbox_offset_ = page.offset;
    });
  }
  request.event_page_offset = mailbox_offset_;
  events_.create(request);
}

bool device::handle_memory_ioctl(const ioctl_call& call) {
  return call.try_handle(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, [&](kfd_ioctl_alloc_memory_of_gpu_args& request) {
    memory_.allocate(request);
  }) || call.try_handle(AMDKFD_IOC_FREE_MEMORY_OF_GPU, [&](kfd_ioctl_free_memory_of_gpu_args& request) {
    memory_.release(request.handle);
  }) || call.try_handle(AMDKFD_IOC_MAP_MEMORY_TO_GPU, [&](kfd_ioctl_map_memory_to_gpu_args& request) {
    validate_device_ids(request);
    memory_.map(request.handle);
    request.n_success = request.n_devices;
  }) || call.try_handle(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, [&](kfd_ioctl_unmap_memory_from_gpu_args& request) {
    validate_device_ids(request);
    memory_.unmap(request.handle);
    request.n_success = request.n_devices;
  }) || call.try_handle(AMDKFD_IOC_AVAILABLE_MEMORY, [&](kfd_ioctl_get_available_memory_args& request) {
    request.available = memory_.get_free_vram();
  }) || call.try_handle(AMDKFD_IOC_SET_SCRATCH_BACKING_VA, [&](kfd_ioctl_set_scratch_backing_va_args& request) {
    memory_.set_scratch_base(request.va_addr << 16);
  });
}

bool device::handle_queue_ioctl(const ioctl_call& call) {
  return call.try_handle(AMDKFD_IOC_CREATE_QUEUE, [&](kfd_ioctl_create_queue_args& request) {
    queues_.create(request);
  }) || call.try_handle(AMDKFD_IOC_UPDATE_QUEUE, [&](kfd_ioctl_update_queue_args& request) {
    queues_.update(request);
  }) || call.try_handle(AMDKFD_IOC_DESTROY_QUEUE, [&](kfd_ioctl_destroy_queue_args& request) {
    queues_.destroy(request.queue_id);
  }) || call.try_handle(AMDKFD_IOC_SET_CU_MASK, [&](kfd_ioctl_set_cu_mask_args& request) {
    queues_.check_exists(request.queue_id);
    notify_once("CU masks are not modelled: every queue uses all compute units");
  });
}

bool device::handle_setup_ioctl(const ioctl_call& call) {
  // From version 1.14, ROCm relies on event ages, which are not implemented.
  return call.try_handle(AMDKFD_IOC_GET_VERSION, [](kfd_ioctl_get_version_args& version) { version = {1, 11}; }) ||
         call.try_handle(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW, get_process_apertures) ||
         call.try_handle(AMDKFD_IOC_GET_TILE_CONFIG,
                         [&](kfd_ioctl_get_tile_config_args& request) {
                           get_tile_config(machine_.gpu.config().cu.target, request);
                         }) ||
         call.try_handle(
             AMDKFD_IOC_ACQUIRE_VM,
             [&](kfd_ioctl_acquire_vm_args& request) { require(owns_descriptor(static_cast<int>(request.drm_fd))); }) ||
         // The policy is ignored: each object's flags determine its coherence.
         call.try_handle(
             AMDKFD_IOC_SET_MEMORY_POLICY,
             [](kfd_ioctl_set_memory_policy_args& request) {
               require(std::max(request.default_policy, request.alternate_policy) <= KFD_IOC_CACHE_POLICY_NONCOHERENT);
             }) ||
         call.try_handle(AMDKFD_IOC_SET_XNACK_MODE,
                         [&](kfd_ioctl_set_xnack_mode_args& request) {
                           if (request.xnack_enabled > 0) notify_once("XNACK is not modelled, and stays off");
                           require(std::exchange(request.xnack_enabled, 0) <= 0, EPERM);
                         }) ||
         call.try_handle(AMDKFD_IOC_SET_TRAP_HANDLER, [&](kfd_ioctl_set_trap_handler_args& request) {
           wave64_space_set_trap_handler(&memory_.get_address_space(), request.tba_addr, request.tma_addr);
         });
}

/// ROCm interpolates between these counter pairs to convert GPU timestamps to the system clock. A ratio of exactly 1
/// preserves simulated durations.
void device::read_clocks(kfd_ioctl_get_clock_counters_args& request) const {
  request.system_clock_counter = request.cpu_clock_counter = read_host_nanoseconds();
  request.gpu_clock_counter = request.system_clock_counter - queues_.get_clocks().get_epoch();
  request.system_clock_freq = 1'000'000'000;
}

}  // namespace wave64::kfd
