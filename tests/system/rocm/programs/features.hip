// features CASE...: runs the named cases, each of which checks its results against the host's.
#include <algorithm>
#include <cassert>
#include <csignal>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "clocks.h"
#include "device_array.h"

__device__ unsigned global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void apply_affine(unsigned* x, unsigned factor, unsigned addend) {
  x[global_id()] = x[global_id()] * factor + addend;
}

void copies() {
  // Small copies are staged, and large ones pin the program's pages.
  for (const size_t count : {size_t{256}, size_t{3} << 20}) {
    std::vector<unsigned> values = generate_random_values(count);
    const device_array<unsigned> first(values);
    const device_array<unsigned> second(count);
    apply_affine<<<1, 256>>>(first.data() + count - 256, 3, 1);
    HIP(hipMemcpy(second.data(), first.data(), first.size_bytes(), hipMemcpyDeviceToDevice));
    HIP(hipMemset(second.data(), 0x5a, 8));
    std::for_each(values.end() - 256, values.end(), [](unsigned& x) { x = x * 3 + 1; });
    values[0] = values[1] = 0x5a5a5a5a;
    CHECK(second.copy_to_host() == values);
  }
  const std::vector<unsigned> grid = generate_random_values(64 * 64);
  const device_array<unsigned> tile(16 * 8);
  HIP(hipMemcpy2D(tile.data(), 16 * 4, &grid[3 * 64 + 5], 64 * 4, 16 * 4, 8, hipMemcpyHostToDevice));
  const std::vector<unsigned> copied = tile.copy_to_host();
  for (unsigned i = 0; i < 16 * 8; ++i) CHECK(copied[i] == grid[(3 + i / 16) * 64 + 5 + i % 16]);

  void* oversized = nullptr;
  CHECK(hipMalloc(&oversized, size_t{1} << 40) == hipErrorOutOfMemory);
  CHECK(hipGetLastError() == hipErrorOutOfMemory);
}

void streams() {
  constexpr unsigned count = 1 << 15;
  const std::vector<unsigned> values = generate_random_values(count);
  const device_array<unsigned> x(count);
  unsigned* pinned = nullptr;
  HIP(hipHostMalloc(&pinned, x.size_bytes()));
  std::copy(values.begin(), values.end(), pinned);
  hipStream_t stream[3];
  hipEvent_t event[4];
  for (hipStream_t& handle : stream) HIP(hipStreamCreateWithFlags(&handle, hipStreamNonBlocking));
  for (hipEvent_t& handle : event) HIP(hipEventCreate(&handle));

  // Each stream waits for the previous one, and the affine maps do not commute.
  HIP(hipMemcpyAsync(x.data(), pinned, x.size_bytes(), hipMemcpyHostToDevice, stream[0]));
  HIP(hipEventRecord(event[0], stream[0]));
  for (unsigned i = 0; i < 3; ++i) {
    HIP(hipStreamWaitEvent(stream[i], event[i], 0));
    apply_affine<<<count / 256, 256, 0, stream[i]>>>(x.data(), 2 * i + 3, i + 1);
    HIP(hipEventRecord(event[i + 1], stream[i]));
  }
  HIP(hipMemcpyAsync(pinned, x.data(), x.size_bytes(), hipMemcpyDeviceToHost, stream[2]));
  HIP(hipStreamSynchronize(stream[2]));
  for (unsigned i = 0; i < count; ++i) CHECK(pinned[i] == ((values[i] * 3 + 1) * 5 + 2) * 7 + 3);

  for (unsigned i = 0; i < 3; ++i) {
    float milliseconds = 0;
    HIP(hipEventElapsedTime(&milliseconds, event[i], event[i + 1]));
    CHECK(milliseconds > 0 && milliseconds < 1e4F);
  }
  for (hipStream_t handle : stream) HIP(hipStreamDestroy(handle));
  HIP(hipHostFree(pinned));
}

__constant__ unsigned weights[64];
__device__ unsigned launch_count = 41;

__global__ void compute_weighted_sums(const unsigned* x, unsigned* sums) {
  extern __shared__ unsigned wave_sums[];
  __shared__ unsigned reversed[256];
  reversed[255 - threadIdx.x] = x[global_id()];
  __syncthreads();
  unsigned sum = reversed[threadIdx.x] * weights[threadIdx.x % 64];
  for (int distance = 32; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance);
  const unsigned odd_count = __popcll(__ballot(reversed[threadIdx.x] & 1));
  if (threadIdx.x % 64 == 7) wave_sums[threadIdx.x / 64] = sum + odd_count;
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = wave_sums[0] + wave_sums[1] + wave_sums[2] + wave_sums[3];
  if (global_id() == 0) ++launch_count;
}

void shared() {
  const std::vector<unsigned> values = generate_random_values(4 * 256);
  const device_array<unsigned> x(values);
  const device_array<unsigned> sums(4);
  HIP(hipMemcpyToSymbol(HIP_SYMBOL(weights), values.data(), sizeof weights));
  compute_weighted_sums<<<4, 256, 4 * sizeof(unsigned)>>>(x.data(), sums.data());
  std::vector<unsigned> expected(4);
  for (unsigned i = 0; i < values.size(); ++i) expected[i / 256] += values[i] * values[63 - i % 64] + values[i] % 2;
  CHECK(sums.copy_to_host() == expected);
  unsigned count = 0;
  HIP(hipMemcpyFromSymbol(&count, HIP_SYMBOL(launch_count), sizeof count));
  CHECK(count == 42);
}

__global__ void count_bytes(const unsigned* x, unsigned* bins, float* total, unsigned long long* maximum) {
  __shared__ unsigned local_bins[256];
  local_bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&local_bins[x[global_id()] >> 20], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local_bins[threadIdx.x]);
  if (threadIdx.x < 4) atomicAdd(total, 0.5F);
  atomicMax(maximum, static_cast<unsigned long long>(x[global_id()]) << 8);
}

void histogram() {
  const std::vector<unsigned> values = generate_random_values(16 * 256);
  const device_array<unsigned> x(values);
  const device_array<unsigned> bins(256);
  const device_array<float> total(1);
  const device_array<unsigned long long> maximum(1);
  count_bytes<<<16, 256>>>(x.data(), bins.data(), total.data(), maximum.data());
  std::vector<unsigned> expected(256);
  for (const unsigned value : values) ++expected[value >> 20];
  CHECK(bins.copy_to_host() == expected);
  CHECK(total.copy_to_host()[0] == 32);
  CHECK(maximum.copy_to_host()[0] == static_cast<unsigned long long>(*std::max_element(values.begin(), values.end()))
                                         << 8);
}

__global__ void count_with_host(unsigned* counter, unsigned iteration_count, volatile unsigned* host_started) {
  while (*host_started == 0) continue;
  for (unsigned i = 0; i < iteration_count; ++i) atomicAdd_system(counter, 1);
}

void host_atomics() {
  constexpr unsigned iteration_count = 2000;
  alignas(4096) static unsigned words[1024];
  unsigned* gpu_address = nullptr;
  HIP(hipHostRegister(words, sizeof words, hipHostRegisterMapped));
  HIP(hipHostGetDevicePointer(reinterpret_cast<void**>(&gpu_address), words, 0));
  count_with_host<<<1, 64>>>(gpu_address, iteration_count, gpu_address + 512);
  bool done = false;
  unsigned host_increment_count = 0;
  std::thread host_thread([&] {
    __atomic_store_n(&words[512], 1, __ATOMIC_SEQ_CST);
    for (; !__atomic_load_n(&done, __ATOMIC_RELAXED); ++host_increment_count)
      __atomic_fetch_add(&words[0], 1, __ATOMIC_RELAXED);
  });
  HIP(hipDeviceSynchronize());
  __atomic_store_n(&done, true, __ATOMIC_RELAXED);
  host_thread.join();
  CHECK(words[0] == host_increment_count + 64 * iteration_count);
  HIP(hipHostUnregister(words));
}

template <unsigned Size>
__global__ void look_up_in_scratch(unsigned* x) {
  volatile unsigned table[Size];
  for (unsigned i = 0; i < Size; i += Size / 50) table[i] = i + global_id();
  x[global_id()] = table[x[global_id()] % 50 * (Size / 50)];
}

void scratch() {
  // The queue's scratch memory grows, then is so large that ROCm allocates it for a single dispatch, then shrinks.
  const std::vector<unsigned> values = generate_random_values(512);
  const auto check_kernel = [&](void (*kernel)(unsigned*), unsigned size) {
    const device_array<unsigned> x(values);
    kernel<<<2, 256>>>(x.data());
    const std::vector<unsigned> actual = x.copy_to_host();
    for (unsigned i = 0; i < values.size(); ++i) CHECK(actual[i] == values[i] % 50 * (size / 50) + i);
  };
  check_kernel(look_up_in_scratch<50>, 50);
  check_kernel(look_up_in_scratch<100>, 100);
  check_kernel(look_up_in_scratch<5000>, 5000);
  check_kernel(look_up_in_scratch<50>, 50);
}

__global__ void print_greeting() {
  if (threadIdx.x == 65) printf("thread %u says %s and %.2f\n", global_id(), "hello", 2.5);
}

void print() { print_greeting<<<1, 128>>>(); }

__global__ void assert_id_below(unsigned limit) { assert(global_id() < limit); }

void failed_assert() { assert_id_below<<<1, 64>>>(63); }

__global__ void store_through_pointers(unsigned* valid, unsigned* invalid) {
  *(threadIdx.x == 5 ? invalid : valid) = 1;
}

void wild_pointer() {
  static unsigned unregistered;
  store_through_pointers<<<1, 64>>>(device_array<unsigned>(1).data(), &unregistered);
}

void overrun() {
  const device_array<unsigned> page(1024);
  store_through_pointers<<<1, 64>>>(page.data(), page.data() + 1024);
}

/// The GPU accesses `pages` both before and after `release` unmaps or protects them.
void access_after_release(void* pages, size_t bytes, void (*release)(void*, size_t)) {
  unsigned* gpu_address = nullptr;
  HIP(hipHostRegister(pages, bytes, hipHostRegisterMapped));
  HIP(hipHostGetDevicePointer(reinterpret_cast<void**>(&gpu_address), pages, 0));
  store_through_pointers<<<1, 64>>>(gpu_address, gpu_address);
  HIP(hipDeviceSynchronize());
  release(pages, bytes);
  store_through_pointers<<<1, 64>>>(gpu_address, gpu_address);
}

void* allocate_page() { return mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
void after_munmap() {
  access_after_release(allocate_page(), 4096, [](void* page, size_t bytes) { munmap(page, bytes); });
}
void after_mprotect() {
  access_after_release(allocate_page(), 4096, [](void* page, size_t bytes) { mprotect(page, bytes, PROT_READ); });
}
void after_free() {
  access_after_release(std::malloc(64 << 20), 64 << 20, [](void* block, size_t) { std::free(block); });
}

__global__ void write_forever(volatile unsigned* word) {
  for (;;) *word = 1;
}

/// Calls `release` on part of the `bytes` from `word`, while a kernel writes to `word`.
template <class Release>
void release_during_kernel(void* word, Release release, size_t bytes = sizeof(unsigned)) {
  // A program may install a handler at any time.
  std::signal(SIGSEGV, [](int) { _exit(98); });
  *static_cast<unsigned*>(word) = 0;
  unsigned* gpu_address = nullptr;
  HIP(hipHostRegister(word, bytes, hipHostRegisterMapped));
  HIP(hipHostGetDevicePointer(reinterpret_cast<void**>(&gpu_address), word, 0));
  write_forever<<<8, 64>>>(gpu_address);
  while (*static_cast<volatile unsigned*>(word) == 0) usleep(100);
  release();
  // The fault must occur without another doorbell.
  sleep(30);
  CHECK(false);
}

constexpr size_t large_block_bytes = 64 << 20;

void during_free() {
  void* const block = std::malloc(large_block_bytes);
  release_during_kernel(block, [&] { std::free(block); });
}
void during_realloc() {
  static char* block = static_cast<char*>(std::malloc(large_block_bytes));
  release_during_kernel(block + large_block_bytes / 2, [] { block = static_cast<char*>(std::realloc(block, 1)); });
}
/// Like malloc when it trims the heap, this keeps the first pages of the block mapped.
void during_partial_unmap() {
  constexpr size_t bytes = 1 << 20;
  void* const block = mmap(nullptr, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  release_during_kernel(block, [&] { syscall(SYS_munmap, static_cast<char*>(block) + bytes, bytes); }, 2 * bytes);
}
void during_raw_mprotect() {
  void* const page = allocate_page();
  release_during_kernel(page, [&] { syscall(SYS_mprotect, page, 4096, PROT_READ); });
}
void during_truncation() {
  const int file = memfd_create("page", 0);
  CHECK(ftruncate(file, 4096) == 0);
  release_during_kernel(mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0),
                        [&] { CHECK(ftruncate(file, 0) == 0); });
}

__global__ void wait_on_wall_clock(unsigned long long* start, unsigned long long ticks) {
  *start = __builtin_amdgcn_s_memrealtime();
  while (__builtin_amdgcn_s_memrealtime() - *start < ticks) __builtin_amdgcn_s_sleep(10);
}

/// The GPU's clock neither lags the host's after an idle period, nor leads it after a wait that uses no CPU time.
void wall_clock() {
  constexpr unsigned long long ticks_in_20_ms = 2'000'000;
  const device_array<unsigned long long> starts(2);
  wait_on_wall_clock<<<1, 1>>>(starts.data(), 0);
  synchronize_device();
  usleep(20'000);
  const double submission_time = read_clock_seconds(CLOCK_BOOTTIME);
  wait_on_wall_clock<<<1, 1>>>(starts.data() + 1, ticks_in_20_ms);
  synchronize_device();
  CHECK(read_clock_seconds(CLOCK_BOOTTIME) - submission_time >= 0.02);
  CHECK(starts.copy_to_host()[1] - starts.copy_to_host()[0] >= ticks_in_20_ms);
}

void images() {
  int supported = 1;
  HIP(hipDeviceGetAttribute(&supported, hipDeviceAttributeImageSupport, 0));
  CHECK(supported == 0);
  hipArray* array = nullptr;
  const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  CHECK(hipMallocArray(&array, &format, 16, 16, 0) != hipSuccess);
  CHECK(hipGetLastError() != hipSuccess);
  // HIP ties these to images.
  hipPitchedPtr volume{};
  HIP(hipMalloc3D(&volume, make_hipExtent(300, 2, 3)));
  CHECK(volume.pitch == 512 && volume.xsize == 300 && volume.ysize == 2);
  HIP(hipMemset3D(volume, 1, make_hipExtent(300, 2, 3)));
  void* rows = nullptr;
  size_t pitch = 0;
  HIP(hipMemAllocPitch(&rows, &pitch, 100, 6, 4));
  CHECK(pitch == 256);
  HIP(hipMemcpy2D(rows, pitch, volume.ptr, volume.pitch, 100, 6, hipMemcpyDeviceToDevice));
  std::vector<char> values(100 * 6);
  HIP(hipMemcpy2D(values.data(), 100, rows, pitch, 100, 6, hipMemcpyDeviceToHost));
  CHECK(values == std::vector<char>(100 * 6, 1));
  HIP(hipFree(rows));
  HIP(hipFree(volume.ptr));
}

__global__ void spin_or_execute_illegal(bool illegal) {
  if (illegal) asm volatile(".long 0xbfff0000");
  for (;;) asm volatile("s_nop 1");
}

void illegal_instruction() { spin_or_execute_illegal<<<1, 1>>>(true); }
void infinite_loop() { spin_or_execute_illegal<<<1, 1>>>(false); }

void children() {
  for (int child = 0; child < 2; ++child) {
    if (fork() != 0) continue;
    histogram();
    _exit(0);
  }
  shared();
  for (int status = 0; wait(&status) > 0;) CHECK(status == 0);
}

int main(int /*argc*/, char** argv) {
  run_cases({CASE(copies),
             CASE(streams),
             CASE(shared),
             CASE(histogram),
             CASE(host_atomics),
             CASE(scratch),
             CASE(print),
             CASE(failed_assert),
             CASE(wild_pointer),
             CASE(after_munmap),
             CASE(after_mprotect),
             CASE(after_free),
             CASE(illegal_instruction),
             CASE(infinite_loop),
             CASE(children),
             CASE(overrun),
             CASE(during_free),
             CASE(during_realloc),
             CASE(during_partial_unmap),
             CASE(during_raw_mprotect),
             CASE(during_truncation),
             CASE(images),
             CASE(wall_clock)},
            argv, synchronize_device);
}
