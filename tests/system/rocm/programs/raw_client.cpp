// raw_client CASE...: calls the kernel driver's ioctls without ROCm.
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <fcntl.h>
#include <fstream>
#include <linux/kfd_ioctl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "check.h"

namespace {

std::atomic<std::uint64_t> msync_count = 0;

class gpu {
public:
  gpu() {
    std::ifstream("/sys/devices/virtual/kfd/kfd/topology/nodes/1/gpu_id") >> id;
    CHECK(kfd >= 0 && id != 0);
  }
  gpu(const gpu&) = delete;
  ~gpu() { close(kfd); }

  /// Returns 0, or the errno.
  template <class Arguments>
  int call(unsigned long request, Arguments& arguments) const {
    return ioctl(kfd, request, &arguments) == 0 ? 0 : errno;
  }

  int map_user_page(const void* page, std::uint64_t address) const {
    kfd_ioctl_alloc_memory_of_gpu_args object{
        address, 4096, 0, reinterpret_cast<std::uint64_t>(page), id, KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | 1U << 31};
    if (const int error = call(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, object)) return error;
    kfd_ioctl_map_memory_to_gpu_args mapping{object.handle, reinterpret_cast<std::uint64_t>(&id), 1, 0};
    return call(AMDKFD_IOC_MAP_MEMORY_TO_GPU, mapping);
  }

  std::uint32_t create_event() const {
    kfd_ioctl_create_event_args event{};
    event.auto_reset = 1;
    CHECK(call(AMDKFD_IOC_CREATE_EVENT, event) == 0);
    return event.event_id;
  }

  /// Returns a KFD_IOC_WAIT_RESULT_* value.
  std::uint32_t wait(std::array<std::uint32_t, 2> events, bool wait_for_all, std::uint32_t timeout_ms) const {
    std::array<kfd_event_data, 2> data{};
    data[0].event_id = events[0];
    data[1].event_id = events[1];
    kfd_ioctl_wait_events_args request{reinterpret_cast<std::uint64_t>(data.data()), 2, wait_for_all, timeout_ms, 0};
    return call(AMDKFD_IOC_WAIT_EVENTS, request) == 0 ? request.wait_result : KFD_IOC_WAIT_RESULT_FAIL;
  }

  int kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
  std::uint32_t id = 0;
};

void* allocate_page(int protection) { return mmap(nullptr, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

void invalid_ioctls() {
  const gpu device;
  kfd_ioctl_smi_events_args unsupported{};
  for (int i = 0; i < 3; ++i) CHECK(device.call(AMDKFD_IOC_SMI_EVENTS, unsupported) == ENOTTY);
  CHECK(ioctl(device.kfd, AMDKFD_IOC_GET_VERSION, nullptr) == -1 && errno == EFAULT);
  kfd_ioctl_free_memory_of_gpu_args no_object{1234};
  CHECK(device.call(AMDKFD_IOC_FREE_MEMORY_OF_GPU, no_object) == EINVAL);
  kfd_ioctl_destroy_queue_args no_queue{};
  CHECK(device.call(AMDKFD_IOC_DESTROY_QUEUE, no_queue) == EINVAL);
  CHECK(device.map_user_page(allocate_page(PROT_READ), 0x100000) == EFAULT);
  CHECK(device.map_user_page(allocate_page(PROT_READ | PROT_WRITE), 0x100001) == EINVAL);
  CHECK(device.map_user_page(allocate_page(PROT_READ | PROT_WRITE), 0x100000) == 0);
  CHECK(device.map_user_page(allocate_page(PROT_READ | PROT_WRITE), 0x100000) == EINVAL);

  // A reused descriptor number must no longer refer to the driver.
  std::array<int, 2> pipe_fds{};
  int available_bytes = 0;
  CHECK(pipe(pipe_fds.data()) == 0 && write(pipe_fds[1], "abc", 3) == 3 && dup2(pipe_fds[0], device.kfd) == device.kfd);
  CHECK(device.call(FIONREAD, available_bytes) == 0 && available_bytes == 3);
}

void events() {
  const gpu device;
  const std::array event_ids{device.create_event(), device.create_event()};
  kfd_ioctl_set_event_args first{event_ids[0], 0};
  kfd_ioctl_set_event_args second{event_ids[1], 0};
  CHECK(device.wait(event_ids, false, 1) == KFD_IOC_WAIT_RESULT_TIMEOUT);
  CHECK(device.call(AMDKFD_IOC_SET_EVENT, first) == 0);
  CHECK(device.wait(event_ids, false, 0) == KFD_IOC_WAIT_RESULT_COMPLETE);
  CHECK(device.wait(event_ids, false, 0) == KFD_IOC_WAIT_RESULT_TIMEOUT);

  CHECK(device.call(AMDKFD_IOC_SET_EVENT, first) == 0);
  std::jthread setter([&] { device.call(AMDKFD_IOC_SET_EVENT, second); });
  CHECK(device.wait(event_ids, true, ~0U) == KFD_IOC_WAIT_RESULT_COMPLETE);
  std::jthread destroyer([&] { device.call(AMDKFD_IOC_DESTROY_EVENT, second); });
  CHECK(device.wait(event_ids, false, ~0U) == KFD_IOC_WAIT_RESULT_FAIL);
}

/// A DMA queue at the GPU address 0x200000.
class dma_queue {
public:
  explicit dma_queue(const gpu& device) {
    CHECK(device.map_user_page(const_cast<std::uint32_t*>(words_), base) == 0);
    kfd_ioctl_create_queue_args queue{};
    queue.gpu_id = device.id;
    queue.queue_type = KFD_IOC_QUEUE_TYPE_SDMA;
    queue.ring_base_address = base;
    queue.ring_size = 1024;
    queue.write_pointer_address = base + 1024;
    queue.read_pointer_address = base + 1032;
    CHECK(device.call(AMDKFD_IOC_CREATE_QUEUE, queue) == 0);
    doorbell_ = mmap(nullptr, 4096, PROT_WRITE, MAP_SHARED, device.kfd, static_cast<off_t>(queue.doorbell_offset));
    CHECK(doorbell_ != MAP_FAILED);
  }

  /// Submits a fence packet, and waits until the GPU has written its value.
  void run_fence() {
    constexpr std::uint32_t fence = 5;
    const std::uint32_t value = 0x6464 + word_count_;
    for (const std::uint32_t word : {fence, base + 2048, 0U, value}) words_[word_count_++] = word;
    words_[256] = 4 * word_count_;
    *static_cast<volatile std::uint64_t*>(doorbell_) = std::uint64_t{4} * word_count_;
    while (words_[512] != value) usleep(100);
  }

private:
  static constexpr std::uint32_t base = 0x200000;

  volatile std::uint32_t* words_ = static_cast<std::uint32_t*>(allocate_page(PROT_READ | PROT_WRITE));
  void* doorbell_ = nullptr;
  std::uint32_t word_count_ = 0;
};

void write_by_dma() { dma_queue(gpu()).run_fence(); }

/// Counts msync calls, and reads of files such as /proc/self/maps.
std::uint64_t count_memory_queries() {
  std::ifstream statistics("/proc/self/io");
  std::string name;
  std::uint64_t read_count = 0;
  while (statistics >> name >> read_count && name != "syscr:") continue;
  CHECK(name == "syscr:");
  return msync_count + read_count;
}

void constant_cost() {
  const gpu device;
  dma_queue queue(device);
  std::uint64_t address = 1 << 24;
  const auto count_queries_of_registration_and_launch = [&] {
    const std::uint64_t before = count_memory_queries();
    CHECK(device.map_user_page(allocate_page(PROT_READ | PROT_WRITE), address += 4096) == 0);
    allocate_page(PROT_NONE);  // Prevents the host's mappings from merging
    queue.run_fence();
    return count_memory_queries() - before;
  };
  const std::uint64_t baseline_count = count_queries_of_registration_and_launch();
  for (int count = 0; count < 200; ++count) {
    CHECK(device.map_user_page(allocate_page(PROT_READ | PROT_WRITE), address += 4096) == 0);
    allocate_page(PROT_NONE);
  }
  CHECK(count_queries_of_registration_and_launch() <= baseline_count);
}

/// The simulator also handles SIGSEGV, which must be transparent to the program.
void program_fault_handler() {
  static sigjmp_buf recovery;
  const sighandler_t recover = [](int) { siglongjmp(recovery, 1); };
  const sighandler_t original = std::signal(SIGSEGV, recover);
  const gpu device;
  struct sigaction current{};
  CHECK(sigaction(SIGSEGV, nullptr, &current) == 0 && current.sa_handler == recover);
  if (sigsetjmp(recovery, 1) == 0) {
    *static_cast<volatile char*>(allocate_page(PROT_NONE)) = 1;
    CHECK(false);
  }
  CHECK(std::signal(SIGSEGV, original) == recover);
}

void crash() {
  const gpu device;
  std::signal(SIGSEGV, SIG_DFL);
  *static_cast<volatile char*>(allocate_page(PROT_NONE)) = 1;
}

/// The child maps the same GPU addresses, so it needs a separate GPU.
void fork_after_use() {
  write_by_dma();
  if (fork() == 0) {
    write_by_dma();
    _exit(7);
  }
  int status = 0;
  CHECK(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 7);
}

/// SIGUSR1 is blocked on this thread, so it would terminate the process if the GPU thread did not block it too.
void signals() {
  const gpu device;
  sigset_t signal_set;
  sigemptyset(&signal_set);
  sigaddset(&signal_set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &signal_set, nullptr);
  kill(getpid(), SIGUSR1);
  device.create_event();
  CHECK(sigwaitinfo(&signal_set, nullptr) == SIGUSR1);
}

}  // namespace

extern "C" int msync(void* address, std::size_t bytes, int flags) {
  ++msync_count;
  return static_cast<int>(syscall(SYS_msync, address, bytes, flags));
}

int main(int /*argc*/, char** argv) {
  run_cases({CASE(invalid_ioctls), CASE(events), CASE(fork_after_use), CASE(signals), CASE(constant_cost),
             CASE(program_fault_handler), CASE(crash)},
            argv);
}
