// Loads kernel.cl's code object for gfx900, runs it and checks its result. docs/bring-up.md has the clang command.
#include <fstream>
#include <iostream>
#include <iterator>

#include <wave64/platform/driver/launch.h>
#include <wave64/platform/host_queue.h>

static bool succeeded(wave64_result result) {
  if (result != WAVE64_OK) std::cerr << "launch: " << wave64_describe_result(result) << '\n';
  return result == WAVE64_OK;
}

int sc_main(int argc, char** argv) {
  std::ifstream stream(argc == 2 ? argv[1] : "", std::ios::binary);
  if (!stream) std::cerr << "usage: launch CODE_OBJECT\n";
  const std::string file{std::istreambuf_iterator<char>(stream), {}};
  wave64_code code;
  if (!stream || !succeeded(wave64_code_open(&code, file.data(), file.size()))) return 1;

  wave64::machine machine("machine", *wave64::gpu_named("gfx900"));
  const wave64_memory image = machine.allocate(code.image_bytes, WAVE64_MAP_READ | WAVE64_MAP_EXECUTE).memory();
  wave64_kernel kernel;
  if (!succeeded(wave64_code_load(&code, &machine.device(), image, code.image_bytes))) return 1;
  if (!succeeded(wave64_code_find_kernel(&code, "reverse_sums", &kernel))) return 1;

  const uint32_t work_items = 4096, count = 20;
  const wave64_memory sums = machine.allocate(work_items * sizeof(uint32_t)).memory();
  const wave64_argument arguments[] = {wave64_buffer_argument(sums.address), wave64_value_argument(&count, 4)};
  wave64_launch_config config{};
  config.dimensions = 1;
  config.grid[0] = work_items;
  config.workgroup[0] = 64;
  config.arguments = arguments;
  config.argument_count = 2;
  config.kernarg = machine.allocate(kernel.kernarg_bytes).memory();
  config.kernarg_capacity = kernel.kernarg_bytes;

  wave64::host_queue queue(machine);  // Allocates scratch memory on demand
  wave64_dispatch_packet packet;
  if (!succeeded(wave64_prepare_launch(&kernel, &config, queue.address(), &packet))) return 1;
  queue.dispatch(packet);
  bool passed = queue.wait() == wave64::wait_end::done;
  for (uint32_t id = 0; id < work_items; ++id)
    passed &= static_cast<const uint32_t*>(sums.pointer)[id] == count * (id ^ 63) + count * (count - 1) / 2;
  std::cout << (passed ? "4096 sums are right\n" : "FAILED\n");
  return passed ? 0 : 1;
}
