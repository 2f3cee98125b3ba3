// Brings the GPU up, runs a kernel between two DMA copies, repairs a page fault and recovers from a hung kernel.
// docs/bring-up.md follows it.
#include <wave64/platform/driver/launch.h>

#include "board.h"

enum { PAGE_BYTES = 4096, QUEUE = 0, DMA_QUEUE = 1, RING_BYTES = 1024, SCRATCH_BYTES = 64 * 1024 };
enum { GROUP_SIZE = 64, COUNT = 2048, BUFFER_BYTES = COUNT * sizeof(uint32_t), TIMEOUT_US = 2000 };
enum { READ_WRITE = WAVE64_MAP_READ | WAVE64_MAP_WRITE };

/// start.S has one for each target, such as 0x900, and then zeros.
struct kernel_file {
  uintptr_t target;
  const void* bytes;
  size_t size;
};
extern const struct kernel_file kernel_files[];

static struct wave64_device gpu;
static struct wave64_space space;
static struct wave64_queue queue, dma_queue;
static struct wave64_memory kernarg, copied_in, done, numbers, staging;
static struct wave64_kernel square, wait_for_zero;
static volatile bool interrupted;

static void check(bool condition, const char* description) {
  if (condition) return;
  print("FAILED: %s\n", description);
  board_exit(1);
}

static void check_result(enum wave64_result result) { check(result == WAVE64_OK, wave64_describe_result(result)); }

static void on_gpu_interrupt(void) {
  wave64_acknowledge(&gpu);
  struct wave64_event event;
  while (wave64_take_event(&gpu, &event)) continue;
  interrupted = true;
}

static void find_gpu(void) {
  check_result(wave64_open(&gpu, &board_gpu_host));
  board_on_gpu_interrupt(on_gpu_interrupt);
  print("found gfx%x with %u compute units\n", gpu.target, gpu.compute_units);
}

/// Allocates memory, and maps it at a GPU address that is independent of the CPU's.
static struct wave64_memory map_memory(size_t bytes, uint32_t permissions) {
  static uint64_t next_address = UINT64_C(0x100000000);
  const size_t size = (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  const struct wave64_memory memory = {board_allocate(size), next_address};
  check_result(wave64_map(&space, memory.address, (uintptr_t)memory.pointer, size, permissions));
  next_address += size + PAGE_BYTES;
  return memory;
}

static void create_queue(struct wave64_queue* new_queue, uint32_t id, uint32_t type) {
  const struct wave64_memory ring = map_memory(WAVE64_QUEUE_HEADER_BYTES + RING_BYTES, READ_WRITE);
  check_result(wave64_queue_create(new_queue, &space, id, type, ring, RING_BYTES));
}

static void set_up_memory(void) {
  check_result(wave64_space_create(&space, &gpu, 0));
  kernarg = map_memory(PAGE_BYTES, WAVE64_MAP_READ);
  done = map_memory(sizeof(struct wave64_signal), READ_WRITE);
  numbers = map_memory(BUFFER_BYTES, READ_WRITE);
  staging = map_memory(BUFFER_BYTES, READ_WRITE);
  copied_in = map_memory(sizeof(struct wave64_signal), READ_WRITE);
  create_queue(&queue, QUEUE, WAVE64_QUEUE_TYPE_AQL);
  create_queue(&dma_queue, DMA_QUEUE, WAVE64_QUEUE_TYPE_DMA);
  check_result(wave64_queue_set_scratch(&queue, map_memory(SCRATCH_BYTES, READ_WRITE).address, SCRATCH_BYTES));
  print("built page tables and two queues\n");
}

static void load_kernels(void) {
  const struct kernel_file* file = kernel_files;
  while (file->target != 0 && file->target != gpu.target) ++file;
  check(file->bytes != NULL, "find kernels for this GPU");
  struct wave64_code code;
  check_result(wave64_code_open(&code, file->bytes, file->size));
  const size_t image_bytes = (size_t)code.image_bytes;
  check_result(
      wave64_code_load(&code, &gpu, map_memory(image_bytes, WAVE64_MAP_READ | WAVE64_MAP_EXECUTE), image_bytes));
  check_result(wave64_code_find_kernel(&code, "square", &square));
  check_result(wave64_code_find_kernel(&code, "wait_for_zero", &wait_for_zero));
  print("loaded the kernels at 0x%a\n", code.address);
}

static void write_inputs(struct wave64_memory buffer) {
  for (uint32_t n = 0; n < COUNT; ++n) ((uint32_t*)buffer.pointer)[n] = n + 1;
}

/// Both kernels take `numbers`, and `square` also takes LDS.
static void launch_kernel(const struct wave64_kernel* kernel, uint32_t work_items) {
  const struct wave64_argument arguments[] = {wave64_buffer_argument(numbers.address),
                                              wave64_lds_argument(GROUP_SIZE * sizeof(uint32_t))};
  const struct wave64_launch_config config = {
      .dimensions = 1,
      .grid = {work_items},
      .workgroup = {GROUP_SIZE},
      .arguments = arguments,
      .argument_count = kernel == &square ? 2 : 1,
      .kernarg = kernarg,
      .kernarg_capacity = PAGE_BYTES,
      .completion_signal = done.address,
  };
  check_result(wave64_launch(&queue, kernel, &config));
}

static void launch_with_interrupt(const struct wave64_kernel* kernel, uint32_t work_items) {
  write_inputs(numbers);
  wave64_signal_create(done, 1, 1);
  launch_kernel(kernel, work_items);
}

static void await_squares(struct wave64_memory buffer) {
  check(board_sleep(&interrupted, TIMEOUT_US) && wave64_signal_value(done) == 0, "the kernel completes");
  for (uint32_t n = 0; n < COUNT; ++n)
    check(((uint32_t*)buffer.pointer)[n] == (n + 1) * (n + 1), "the results are right");
  print("all %u squares are right\n", COUNT);
}

/// The signals have no event id, so the only interrupt is the last packet's.
static void run_between_copies(void) {
  write_inputs(staging);
  wave64_signal_create(copied_in, 1, 0);
  wave64_signal_create(done, 1, 0);
  check_result(wave64_barrier_and(&queue, &copied_in.address, 1, 0));
  launch_kernel(&square, COUNT);

  check_result(wave64_dma_copy(&dma_queue, numbers.address, staging.address, BUFFER_BYTES));
  check_result(wave64_dma_decrement_signal(&dma_queue, copied_in.address));
  check_result(wave64_dma_wait_signal(&dma_queue, done.address));
  check_result(wave64_dma_copy(&dma_queue, staging.address, numbers.address, BUFFER_BYTES));
  check_result(wave64_dma_interrupt(&dma_queue, 0));
  await_squares(staging);
}

static struct wave64_stop await_stop(uint32_t cause) {
  struct wave64_stop stop = {0};
  check(board_sleep(&interrupted, TIMEOUT_US) && wave64_queue_stopped(&gpu, QUEUE, &stop) && stop.cause == cause,
        "the queue stops");
  return stop;
}

static void repair_page_fault(void) {
  check_result(wave64_unmap(&space, numbers.address + PAGE_BYTES, PAGE_BYTES));
  launch_with_interrupt(&square, COUNT);
  const struct wave64_stop stop = await_stop(WAVE64_STOP_WAVE_MEMORY);
  print("page fault at 0x%a in work-group %u, lane %u\n", stop.address, stop.workgroup[0], stop.lane);

  const uint64_t page = stop.address & ~(uint64_t)(PAGE_BYTES - 1);
  const uint64_t bus_address = (uintptr_t)numbers.pointer + (page - numbers.address);
  check_result(wave64_map(&space, page, bus_address, PAGE_BYTES, READ_WRITE));
  wave64_queue_resume(&gpu, QUEUE);
  await_squares(numbers);
}

static void recover_from_hang(void) {
  launch_with_interrupt(&wait_for_zero, GROUP_SIZE);
  check(!board_sleep(&interrupted, TIMEOUT_US), "the kernel hangs");
  wave64_queue_halt(&gpu, QUEUE);
  await_stop(WAVE64_STOP_HALTED);
  const uint32_t exec_low = 126;
  print("halted a hung wave at PC 0x%a with EXEC_LO 0x%x\n", wave64_wave_pc(&gpu, QUEUE, 0),
        wave64_wave_register(&gpu, QUEUE, 0, exec_low, 0));
  wave64_queue_kill(&gpu, QUEUE);

  launch_with_interrupt(&square, COUNT);
  await_squares(numbers);
}

int main(void) {
  find_gpu();
  set_up_memory();
  load_kernels();
  run_between_copies();
  repair_page_fault();
  recover_from_hang();
  return 0;
}
