// Compiles kernels with clang, and runs them through the C driver alone.
#pragma once

#include <cstring>
#include <deque>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <wave64/platform/driver/launch.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/machine.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>

namespace wave64::test {

inline std::string compile_text(const std::string& file_name, std::string_view source,
                                const std::vector<std::string>& options = {}, isa::target target = default_target) {
  const temporary_directory directory;
  write_file(directory / file_name, source);
  return compile(directory / file_name, target, options);
}

inline std::string get_version_option(unsigned version) { return fmt::format("-mcode-object-version={}", version); }

class driver_fixture {
public:
  static constexpr u32 ring_bytes = 1024;

  explicit driver_fixture(const gpu_config& config = {})
      : host("machine", config),
        compute_queue(create_queue(0, WAVE64_QUEUE_TYPE_AQL)),
        dma_queue(create_queue(1, WAVE64_QUEUE_TYPE_DMA)) {}

  wave64_memory allocate(u64 bytes) { return host.allocate(bytes).memory(); }

  wave64_memory create_signal(i64 value) {
    const wave64_memory signal = allocate(sizeof(wave64_signal));
    wave64_signal_create(signal, value, 0);
    return signal;
  }

  /// The image's memory is not zeroed beforehand.
  wave64_kernel load_kernel(std::string file, const char* name) {
    const std::string& bytes = files_.emplace_back(std::move(file));
    wave64_code code;
    EXPECT_EQ(wave64_code_open(&code, bytes.data(), bytes.size()), WAVE64_OK);
    const wave64_memory image =
        host.allocate(code.image_bytes, WAVE64_MAP_READ | WAVE64_MAP_WRITE | WAVE64_MAP_EXECUTE).memory();
    std::memset(image.pointer, 0xa5, code.image_bytes);
    EXPECT_EQ(wave64_code_load(&code, &host.device(), image, code.image_bytes), WAVE64_OK);
    wave64_kernel kernel;
    EXPECT_EQ(wave64_code_find_kernel(&code, name, &kernel), WAVE64_OK);
    return kernel;
  }

  /// One-dimensional. The kernarg memory is not zeroed.
  wave64_launch_config make_config(u32 grid, u32 workgroup, std::vector<wave64_argument> arguments) {
    wave64_launch_config config{};
    config.dimensions = 1;
    config.grid[0] = grid;
    config.workgroup[0] = workgroup;
    config.argument_count = static_cast<u32>(arguments.size());
    config.arguments = argument_lists_.emplace_back(std::move(arguments)).data();
    config.kernarg_capacity = 1024;
    config.kernarg = allocate(config.kernarg_capacity);
    std::memset(config.kernarg.pointer, 0xa5, config.kernarg_capacity);
    return config;
  }

  wave64_result launch(const wave64_kernel& kernel, const wave64_launch_config& config) {
    return wave64_launch(&compute_queue, &kernel, &config);
  }

  void set_scratch(u64 bytes) {
    EXPECT_EQ(wave64_queue_set_scratch(&compute_queue, allocate(bytes).address, bytes), WAVE64_OK);
  }

  /// Simulates, and returns whether both queues have drained. A scratch request or a fault would interrupt.
  bool run_without_interrupt() {
    EXPECT_NE(host.run(sc_core::sc_time(5, sc_core::SC_MS)), run_end::interrupt);
    return wave64_queue_drained(&compute_queue) && wave64_queue_drained(&dma_queue);
  }

  machine host;
  wave64_queue compute_queue;
  wave64_queue dma_queue;

private:
  wave64_queue create_queue(u32 id, u32 type) {
    wave64_queue queue{};
    const wave64_memory memory = allocate(u64{WAVE64_QUEUE_HEADER_BYTES} + ring_bytes);
    EXPECT_EQ(wave64_queue_create(&queue, &host.space(), id, type, memory, ring_bytes), WAVE64_OK);
    return queue;
  }

  std::deque<std::string> files_;
  std::deque<std::vector<wave64_argument>> argument_lists_;
};

inline u32* get_dwords(wave64_memory memory) { return static_cast<u32*>(memory.pointer); }

}  // namespace wave64::test
