// ./dev bench dispatch
// The fixed overheads of GPU operations, through the driver and the bus.
#include <cstring>

#include <benchmark/benchmark.h>

#include <wave64/platform/host_queue.h>
#include <wave64/tests/support/bare_kernel.h>

namespace wave64::test {
namespace {

/// Measures from submission to interrupt, for `batch_size` dispatches of one wave that executes only s_endpgm.
void measure_empty_dispatch(benchmark::State& state, machine& host) {
  const wave64_dispatch_packet packet = load_bare_kernel(host.allocate(4096, code_permissions), "s_endpgm");
  host_queue queue(host);
  const i64 batch_size = state.range(0);
  while (state.KeepRunningBatch(batch_size)) {
    for (i64 n = 0; n < batch_size; ++n) queue.dispatch(packet);
    if (queue.wait() != wait_end::done) return state.SkipWithError("the dispatch failed");
  }
}

void measure_register_read(benchmark::State& state, machine& host) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(wave64_read(&host.device(), WAVE64_REG_INTERRUPT_STATUS));
}

void measure_map_and_unmap(benchmark::State& state, machine& host) {
  while (state.KeepRunning()) host.release(host.allocate(static_cast<u64>(state.range(0))));
}

void measure_dma_copy(benchmark::State& state, machine& host) {
  const auto bytes = static_cast<u64>(state.range(0));
  const device_buffer ring = host.allocate(8192), source = host.allocate(bytes), destination = host.allocate(bytes);
  std::memset(source.bytes.data(), 1, bytes);
  wave64_queue queue{};
  wave64_queue_create(&queue, &host.space(), 1, WAVE64_QUEUE_TYPE_DMA, ring.memory(), 4096);
  while (state.KeepRunning()) {
    wave64_dma_copy(&queue, destination.address, source.address, bytes);
    host.run(sc_core::sc_time(1, sc_core::SC_SEC));
  }
  if (destination.bytes.back() != std::byte{1}) state.SkipWithError("the copy failed");
  state.SetBytesProcessed(static_cast<i64>(state.iterations()) * state.range(0));
  for (const device_buffer& buffer : {ring, source, destination}) host.release(buffer);
}

}  // namespace
}  // namespace wave64::test

int sc_main(int argc, char** argv) {
  namespace test = wave64::test;
  benchmark::Initialize(&argc, argv);
  wave64::machine host("machine", {});
  const auto add = [&](const char* name, void (*measure)(benchmark::State&, wave64::machine&)) {
    return benchmark::RegisterBenchmark(name, [&host, measure](benchmark::State& state) { measure(state, host); });
  };
  add("empty_dispatch", test::measure_empty_dispatch)->ArgName("batch")->Arg(1)->Arg(200);
  add("register_read", test::measure_register_read);
  add("map_and_unmap", test::measure_map_and_unmap)->ArgName("bytes")->Arg(4096)->Arg(1 << 30);
  add("dma_copy", test::measure_dma_copy)->ArgName("bytes")->Arg(64)->Arg(64 << 20);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
