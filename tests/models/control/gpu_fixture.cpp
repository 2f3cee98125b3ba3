#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {
namespace {

gpu_config make_small_config(isa::target target) {
  gpu_config config = gpu_for(target);
  config.compute_units = 2;
  return config;
}

void capture_warning(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
  if (report.get_severity() != sc_core::SC_WARNING) return sc_core::sc_report_handler::default_handler(report, actions);
  gpu_fixture::warnings.emplace_back(report.get_msg());
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Gpu, OnAnyMemory, get_memory_behaviors(), format_behavior_name);

gpu_fixture::gpu_fixture(memory_behavior behavior, isa::target target, std::size_t memory_bytes)
    : machine("machine", make_small_config(target)), memory("memory", memory_bytes) {
  machine.bus.map(0, u64{1} << 32, memory.socket);
  memory.grants_dmi = behavior == memory_behavior::grants_dmi;
  if (behavior == memory_behavior::waits) memory.on_access = [] { sc_core::wait(20, sc_core::SC_NS); };
  capture_warnings();
}

void gpu_fixture::capture_warnings() { sc_core::sc_report_handler::set_handler(capture_warning); }

gpu_fixture::~gpu_fixture() { EXPECT_THAT(warnings, testing::IsEmpty()); }

wave64_device* gpu_fixture::get_device() { return get_space()->device; }

wave64_space* gpu_fixture::get_space() {
  if (space_.device != nullptr) return &space_;
  const wave64_host host{this,
                         [](void* fixture, u32 offset) {
                           return wave64_read(&static_cast<gpu_fixture*>(fixture)->machine.device(), offset);
                         },
                         [](void* fixture, u32 offset, u32 value) {
                           wave64_write(&static_cast<gpu_fixture*>(fixture)->machine.device(), offset, value);
                         },
                         [](void* fixture) { return static_cast<gpu_fixture*>(fixture)->allocate_pages(4096); },
                         [](void* fixture, u64 address) -> void* {
                           return &static_cast<gpu_fixture*>(fixture)->memory.bytes.at(address);
                         }};
  EXPECT_EQ(wave64_open(&device_, &host), WAVE64_OK);
  EXPECT_EQ(wave64_space_create(&space_, &device_, 3), WAVE64_OK);
  return &space_;
}

u64 gpu_fixture::allocate_pages(u64 bytes) {
  if (bytes > memory.bytes.size() - used_bytes_) return 0;
  return std::exchange(used_bytes_, used_bytes_ + bytes);
}

device_buffer gpu_fixture::allocate(u64 bytes, u32 permissions) {
  const u64 size = (bytes + 4095) / 4096 * 4096;
  const u64 bus_address = allocate_pages(size);
  const u64 address = 0x7f00'0000'0000 + 2 * bus_address;
  EXPECT_NE(bus_address, 0);
  EXPECT_EQ(wave64_map(get_space(), address, bus_address, size, permissions), WAVE64_OK);
  return buffers_.emplace_back(
      device_buffer{address, bus_address, std::as_writable_bytes(std::span(memory.bytes)).subspan(bus_address, bytes)});
}

u64 gpu_fixture::to_bus_address(u64 address) const {
  for (const device_buffer& buffer : buffers_) {
    if (address - buffer.address < buffer.bytes.size()) return buffer.bus_address + (address - buffer.address);
  }
  throw std::out_of_range("address " + std::to_string(address) + " is not in an allocated buffer");
}

wave64_queue gpu_fixture::create_queue(u32 id, u32 type, u32 ring_bytes) {
  wave64_queue result{};
  const device_buffer buffer = allocate(u64{ring_bytes} + WAVE64_QUEUE_HEADER_BYTES);
  EXPECT_EQ(wave64_queue_create(&result, get_space(), id, type, buffer.memory(), ring_bytes), WAVE64_OK);
  return result;
}

wave64_memory gpu_fixture::create_signal(i64 value, u32 event_id) {
  const wave64_memory result = allocate(sizeof(wave64_signal)).memory();
  wave64_signal_create(result, value, event_id);
  return result;
}

run_end gpu_fixture::run(const sc_core::sc_time& timeout) {
  const sc_core::sc_time end = sc_core::sc_time_stamp() + timeout;
  for (;;) {
    const run_end result = machine.run(end - sc_core::sc_time_stamp());
    if (result != run_end::interrupt) return result;
    wave64_acknowledge(get_device());
    for (wave64_event event{}; wave64_take_event(get_device(), &event);) events.push_back(event);
  }
}

wave64_stop gpu_fixture::get_stop(u32 queue_id) {
  wave64_stop result{};
  wave64_queue_stopped(get_device(), queue_id, &result);
  return result;
}

wave64_barrier_packet make_barrier_packet(wave64_packet_type type, const std::vector<wave64_memory>& signals,
                                          wave64_memory completion) {
  wave64_barrier_packet packet{};
  packet.header = static_cast<u16>(type | WAVE64_HEADER_IN_ORDER);
  for (std::size_t n = 0; n < signals.size(); ++n) packet.signals[n] = signals[n].address;
  packet.completion_signal = completion.address;
  return packet;
}

}  // namespace wave64::test
