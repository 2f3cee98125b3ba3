// User queues: run lists, preemption, oversubscription and faults.
#include <wave64/tests/models/amdgpu/pci_fixture.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr u64 process_base = amd_driver::process_base;

/// Each of 100 iterations passes a value to the work-group's next wave through the LDS, and counts itself in memory.
/// The work-group's last wave ends at once. Work-item i < 192 ends with 100 + (i + 64 * 100) % 192, and adds it to
/// dword 1 + i.
constexpr const char* rotation_kernel = R"(
  v_cmp_gt_u32 vcc, 192, v0
  s_cbranch_vccz end
  v_lshlrev_b32 v1, 2, v0
  v_add_u32 v2, 256, v1
  v_subrev_u32 v3, 768, v2
  v_min_u32 v2, v2, v3
  s_mov_b32 s0, 100
  s_mov_b32 m0, -1
loop:
  ds_write_b32 v1, v0
  v_mov_b32 v3, 0
  v_mov_b32 v0, 1
  global_atomic_add v3, v0, s[4:5]
  s_waitcnt lgkmcnt(0)
  s_barrier
  ds_read_b32 v0, v2
  s_sleep 1
  s_waitcnt lgkmcnt(0)
  v_add_u32 v0, 1, v0
  s_barrier
  s_sub_u32 s0, s0, 1
  s_cmp_lg_u32 s0, 0
  s_cbranch_scc1 loop
  global_atomic_add v1, v0, s[4:5] offset:4
end:
  s_endpgm)";
constexpr u32 rotation_group_count = 6;

struct rotation_run {
  u64 results;
  u64 signal;
};

struct execution_mode {
  const char* name;
  timing_style style;
  unsigned thread_count;
  bool memory_waits;
};

class UserQueues : public testing::TestWithParam<execution_mode>, protected pci_fixture {
protected:
  UserQueues() : pci_fixture(make_config()) {
    if (!GetParam().memory_waits) return;
    platform.system_memory.set_dmi(false);
    platform.system_memory.on_access = [] { sc_core::wait(1, sc_core::SC_NS); };
  }

  static gpu_config make_config() {
    gpu_config config = make_small_pci_config(GetParam().style);
    config.cu.host_threads = GetParam().thread_count;
    return config;
  }

  /// Its work-groups take half of a compute unit's LDS each, so four of them fill the GPU.
  rotation_run start_rotation(amd_queue& queue) {
    const rotation_run run{driver.allocate_ram(4096), driver.create_signal()};
    wave64_packet packet = create_dispatch(rotation_kernel, run.results, run.signal);
    packet.dispatch.workgroup[0] = 256;
    packet.dispatch.grid[0] = 256 * rotation_group_count;
    packet.dispatch.group_segment_size = 32768;
    driver.submit(queue, packet);
    return run;
  }
  void expect_rotation_results(const rotation_run& run) {
    wait_for_signal(run.signal);
    std::vector<u32> expected{rotation_group_count * 192 * 100};
    for (u32 item = 0; item < 192; ++item) expected.push_back(rotation_group_count * (100 + (item + 6400) % 192));
    EXPECT_THAT(std::span(&driver.get_ram(run.results), expected.size()), testing::ElementsAreArray(expected));
  }
};

TEST_P(UserQueues, ADispatchEndsWithAnInterruptThatNamesItsProcessAndEvent) {
  driver.create_process();
  amd_queue& queue = driver.create_queue(driver.create_process());
  driver.send_run_list();
  platform.run(10);
  const u64 signal = driver.create_signal(77);
  driver.submit(queue, create_dispatch("s_endpgm", 0, signal));
  EXPECT_THAT(wait_for_interrupts(), ElementsAre(testing::FieldsAre(0x14, 181, testing::_, 8, 0x8002, 77)));
  EXPECT_TRUE(is_signalled(signal));
}

TEST_P(UserQueues, PreemptedWavesFreeTheGpuAndResumeInAnotherVmid) {
  driver.create_process();
  const rotation_run first = start_rotation(driver.create_queue(driver.create_process()));
  driver.send_run_list();
  driver.device.wait_until([&] { return platform.gpu.get_resident_waves().size() >= 12; });
  driver.unmap_all_queues();
  EXPECT_THAT(log.str(), HasSubstr("unmapped; waves saved: "));
  EXPECT_THAT(platform.gpu.get_resident_waves(), testing::IsEmpty());
  const u32 count_at_preemption = driver.get_ram(first.results);

  // The other process runs alone, in the same VMID and the same LDS.
  amd_process preempted = std::exchange(driver.processes[1], {0x9000, driver.processes[0].page_table});
  const rotation_run second = start_rotation(driver.create_queue(driver.processes[0]));
  driver.send_run_list();
  expect_rotation_results(second);
  EXPECT_EQ(driver.get_ram(first.results), count_at_preemption);

  driver.unmap_all_queues();
  driver.processes[1] = preempted;
  driver.send_run_list();
  expect_rotation_results(first);
  EXPECT_THAT(log.str(), HasSubstr("PASID 32770, doorbell 0x1a) mapped in GFXHUB VMID 9"));
}

std::vector<u64> draw_run_times() {
  return draw_sequence<u64>(12, [] { return draw_below(4000); });
}

TEST_P(UserQueues, ResultsDoNotDependOnWhenQueuesArePreempted) {
  amd_queue& first = driver.create_queue(driver.create_process());
  amd_queue& second = driver.create_queue(driver.create_process());
  check_property(4, draw_run_times, [&](const std::vector<u64>& nanoseconds) {
    const std::array runs{start_rotation(first), start_rotation(second)};
    for (const u64 run_time : nanoseconds) {
      driver.send_run_list();
      platform.run(static_cast<double>(run_time) / 1000);
      driver.unmap_all_queues();
    }
    driver.send_run_list();
    for (const rotation_run& run : runs) expect_rotation_results(run);
    driver.unmap_all_queues();
  });
}

TEST_P(UserQueues, APm4DispatchTakesItsRegistersAndSurvivesAPreemption) {
  amd_ring& ring = driver.create_queue(driver.create_process(), amd_driver::queue_format::pm4).ring;
  const rotation_run run{driver.allocate_ram(4096), driver.create_signal()};
  const u64 program = (process_base + driver.copy_to_ram(assemble(isa::target::gfx900, rotation_kernel))) >> 8;
  const u64 results = process_base + run.results;
  const u64 signal_value = process_base + run.signal + 8;
  constexpr u32 lds_and_six_user_sgprs = 64 << 15 | 6 << 1;
  driver.submit(ring, make_pm4(0x76, {0x207, 256, 1, 1}) +
                          make_pm4(0x76, {0x20c, get_low(program), get_high(program)}) +
                          make_pm4(0x76, {0x212, 1 << 6, lds_and_six_user_sgprs}) +
                          make_pm4(0x76, {0x244, get_low(results), get_high(results)}) +
                          make_pm4(0x15, {rotation_group_count, 1, 1, 1}) +
                          make_pm4(0x49, {5 << 8, 1 << 29, get_low(signal_value), get_high(signal_value), 0, 0, 0}));
  driver.send_run_list();
  driver.device.wait_until([&] { return platform.gpu.get_resident_waves().size() >= 12; });
  driver.unmap_all_queues();
  driver.send_run_list();
  expect_rotation_results(run);
}

TEST_P(UserQueues, AKilledProcessLeavesNothingToAQueueThatReusesItsDescriptor) {
  amd_queue& queue = driver.create_queue(driver.create_process());
  const auto pristine_descriptor = driver.get_ram<std::array<u32, 512>>(queue.descriptor);
  driver.submit(queue, create_dispatch("loop: s_branch loop", 0, driver.create_signal()));
  driver.send_run_list();
  driver.device.wait_until([&] { return !platform.gpu.get_resident_waves().empty(); });
  driver.unmap_all_queues();

  driver.get_ram<std::array<u32, 512>>(queue.descriptor) = pristine_descriptor;
  queue.packet_count = 0;
  const rotation_run run = start_rotation(queue);
  driver.send_run_list();
  expect_rotation_results(run);
}

TEST_P(UserQueues, AWildPointerIsReportedWithItsAddressAndReason) {
  struct fault_case {
    const char* instruction;
    u64 page_entry;
    u32 ring;
    u32 status;
  };
  // The first two statuses are those in logs of real cards, without MORE_FAULTS and the VMID.
  for (const fault_case& fault : {fault_case{"global_load_dword v1, v0, s[4:5]", 0, 24, 0x01030},
                                  fault_case{"global_store_dword v0, v0, s[4:5]", 0, 40, 0x41050},
                                  fault_case{"global_store_dword v0, v0, s[4:5]", 0x23, 32, 0x41040},
                                  fault_case{"s_load_dword s0, s[4:5], 0", 0, 24, 0x01430}}) {
    constexpr u64 address = 0x7654'3210'f000;
    driver.processes.clear();
    amd_process& process = driver.create_process();
    driver.map_page(process, address, fault.page_entry);
    driver.submit(driver.create_queue(process),
                  create_dispatch(fault.instruction + std::string("\ns_waitcnt 0\ns_endpgm"), address - process_base,
                                  driver.create_signal()));
    driver.send_run_list();
    const std::vector<interrupt_entry> entries = wait_for_interrupts();
    ASSERT_THAT(entries, ElementsAre(testing::FieldsAre(0x1b, 0, fault.ring, 8, 0x8001, testing::_)));
    EXPECT_EQ(entries[0].data % (u64{1} << 36), address >> 12);
    EXPECT_EQ(driver.read_register(0x284b), fault.status | 8 << 20) << fault.instruction;
    driver.write_register(0x2847, 1);
    driver.unmap_all_queues();
  }
}

INSTANTIATE_TEST_SUITE_P(In, UserQueues,
                         testing::Values(execution_mode{"lt", timing_style::loose, 1, false},
                                         execution_mode{"Threads", timing_style::loose, 2, false},
                                         execution_mode{"waiting_memory", timing_style::loose, 1, true},
                                         execution_mode{"at", timing_style::approximate, 1, false}),
                         [](const auto& test) { return test.param.name; });

/// There are 8 VMIDs and 24 compute slots. Each queue waits for the next, so all are mapped before the last can run.
TEST(Scheduler, RotatesMoreQueuesAndProcessesThanItHasSlotsAndVmids) {
  for (pci_fixture fixture; const auto& [process_count, queue_count] : {std::pair(11, 1), std::pair(1, 60)}) {
    amd_driver& driver = fixture.driver;
    driver.processes.clear();
    const u64 first_signal = driver.create_signal();
    u64 signal = first_signal;
    for (int process = 0; process < process_count; ++process) {
      driver.create_process();
      for (int n = 0; n < queue_count; ++n) {
        const u64 completion = std::exchange(signal, driver.create_signal());
        driver.submit(
            driver.create_queue(driver.processes.back()),
            {.barrier = {WAVE64_PACKET_BARRIER_AND, {}, {process_base + signal}, 0, process_base + completion}});
      }
    }
    driver.send_run_list();
    fixture.platform.run(1000);
    EXPECT_FALSE(fixture.is_signalled(first_signal));
    driver.get_ram<wave64_signal>(signal).value = 0;
    fixture.wait_for_signal(first_signal);

    fixture.platform.run(1000);
    EXPECT_FALSE(sc_core::sc_pending_activity()) << "idle queues do not rotate";
    for (amd_process& process : driver.processes) {
      for (amd_queue& queue : process.queues) {
        signal = driver.create_signal();
        driver.submit(queue, {.barrier = {WAVE64_PACKET_BARRIER_AND, {}, {}, 0, process_base + signal}});
        fixture.wait_for_signal(signal);
      }
    }
    driver.unmap_all_queues();
  }
}

TEST(Scheduler, Pm4AndSdmaQueuesContinueAfterAPreemptionAndCannotWriteRegisters) {
  pci_fixture fixture;
  amd_driver& driver = fixture.driver;
  amd_process& process = driver.create_process();
  amd_ring& pm4 = driver.create_queue(process, amd_driver::queue_format::pm4).ring;
  amd_ring& sdma = driver.create_queue(process, amd_driver::queue_format::sdma).ring;
  const u64 words = driver.allocate_ram(16);
  const u32 low = get_low(process_base + words), high = get_high(process_base);
  for (u32 count = 1; count <= 3; ++count) {
    driver.submit(pm4, make_write(process_base + words + 8, count));
    driver.submit(sdma, {0x5e00000a, low, high, 1, 0, 0, 0, 0});
    driver.send_run_list();
    fixture.platform.run(10);
    driver.unmap_all_queues();
    EXPECT_THAT((driver.get_ram<std::array<u32, 3>>(words)), ElementsAre(count, 0, count));
  }
  driver.submit(pm4, make_pm4(0x37, {0, amd_driver::scratch_register, 0, 1}));
  driver.submit(sdma, {0xf000000e, amd_driver::scratch_register, 1});
  driver.send_run_list();
  EXPECT_THAT(fixture.wait_for_interrupts(), ElementsAre(testing::FieldsAre(0x14, 183, testing::_, 8, 0x8001, 0)));
  fixture.platform.run(10);
  EXPECT_EQ(driver.read_register(amd_driver::scratch_register), 0);
  EXPECT_EQ(fixture.stops.size(), 2);
}

}  // namespace
}  // namespace wave64::test
