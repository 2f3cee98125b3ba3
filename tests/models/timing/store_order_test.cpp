// Overlapping stores take effect element by element, and each element in ascending lane order, on every path.
#include <wave64/platform/host_queue.h>
#include <wave64/tests/models/timing/initiator_fixture.h>
#include <wave64/tests/support/bare_kernel.h>
#include <wave64/tests/support/lane_driver.h>
#include <wave64/tests/support/lane_generators.h>

namespace wave64::test {
namespace {

constexpr u32 lds_size = 2048, group_aperture = 7;

/// Swaps each even page with the next, so that no two pages are contiguous in ascending order.
struct page_swapping_mmu : address_translator {
  static constexpr u64 page_size = 4096, memory_size = 4 * page_size;
  static u64 get_physical(u64 address) { return (address ^ page_size) % memory_size; }

  translation translate(address_space_id /*space*/, u64 address, access_kind /*kind*/,
                        sc_core::sc_time& /*delay*/) override {
    const u64 first = address - address % page_size;
    return {lane_status::ok, first, page_size, get_physical(first)};
  }
};

/// The lanes' addresses are near `center`, so that many overlap.
lane_case draw_overlapping_store(segment space, u64 center) {
  lane_case store = draw_lane_case(lane_command::store);
  store.space = space;
  store.element_stride = store.size * draw_choice({1, -1, 3, -16, 64});
  const lane_dwords offsets = draw_grouped_offsets(128, draw_choice<u32>({store.size, store.size, 4, -4U, 1, 0}));
  const bool is_wide = draw_one_in(4);
  store.addresses.base = is_wide ? 0 : center - 1024;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    const u64 address = center - 96 + static_cast<u64>(i64{static_cast<i32>(offsets[lane])});
    store.addresses.low[lane] = static_cast<u32>(address - store.addresses.base);
    if (is_wide) store.addresses.set(lane, address);
  }
  return store;
}

lane_case draw_global_store() {
  const segment space = draw_choice({segment::global, segment::flat});
  return draw_overlapping_store(space, (u64{1} << 32) + draw_choice<u64>({512, 1024, 4096, 0}));
}

lane_case draw_lds_store() {
  if (!draw_one_in(2)) return draw_overlapping_store(segment::group, draw_choice<u64>({lds_size / 2, lds_size, 0}));
  // A flat address below the aperture would not be an LDS address.
  return draw_overlapping_store(segment::flat,
                                (u64{group_aperture} << 32) + draw_choice<u64>({lds_size / 2, lds_size}));
}

class StoreOrder : public testing::TestWithParam<std::tuple<timing_style, bool, vector_path>>,
                   private ::tlm::tlm_mm_interface {
protected:
  StoreOrder() {
    memory.grants_dmi = std::get<bool>(GetParam());
    core.port.memory.bind(memory.socket);
    core.port.set_translator(mmu);
    driver.payload.set_mm(this);
    driver.checker.out.bind(core.add_lane_port(0));
    static_cast<segment_layout&>(request) = {.group_size = lds_size, .group_aperture = group_aperture};
  }

  void free(::tlm::tlm_generic_payload* /*payload*/) override {}

  /// The reference model. Calls `write(address of the dword, byte in the dword, value)`.
  void apply_store(const std::function<void(u64, unsigned, u8)>& write) const {
    for (unsigned element = 0; element < request.elements; ++element) {
      for (const unsigned lane : lanes_of(request.mask)) {
        const u64 address = request.addresses[lane] + static_cast<u64>(i64{request.element_stride} * element);
        for (unsigned byte = 0; byte < request.size; ++byte) {
          const u32 dword = request.write_data[element * request.dwords_per_element() + byte / 4][lane];
          write(address + (byte & ~3U), byte % 4, static_cast<u8>(dword >> byte % 4 * 8));
        }
      }
    }
  }

  void write_back_caches() {
    request.space = segment::global;
    request.order = memory_order::release;
    request.scope = memory_scope::system;
    driver.send(lane_command::load, 0);
    request.order = memory_order::relaxed;
    request.scope = memory_scope::work_item;
  }

  std::vector<u8> read_lds() {
    std::vector<u8> bytes(lds_size);
    request.space = segment::group;
    request.size = 4;
    request.elements = 1;
    for (u32 offset = 0; offset < lds_size; offset += sizeof(lane_dwords)) {
      request.addresses.set_strided(offset, 4);
      driver.send(lane_command::load, all_lanes);
      std::memcpy(&bytes[offset], request.read_data[0].data(), sizeof(lane_dwords));
    }
    return bytes;
  }

  test_memory memory{"memory", page_swapping_mmu::memory_size};
  page_swapping_mmu mmu;
  shader_core core{"core",
                   {.host_vectors = std::get<vector_path>(GetParam())},
                   1,
                   clock_domain(1000),
                   create_timing(std::get<timing_style>(GetParam()))};
  lane_driver driver{"driver"};
  lane_request& request = driver.request;
};

TEST_P(StoreOrder, HoldsInMemoryAcrossBlocksPagesAnd4Gib) {
  simulate([&] {
    check_property(400, draw_global_store, [&](const lane_case& store) {
      std::vector<u8> expected = memory.bytes;
      store.apply_to(request);
      apply_store([&](u64 address, unsigned byte, u8 value) {
        expected[page_swapping_mmu::get_physical(address + byte)] = value;
      });
      driver.send(lane_command::store, request.mask);
      write_back_caches();
      ASSERT_TRUE(memory.bytes == expected);
    });
  });
}

TEST_P(StoreOrder, HoldsInTheLdsUpToItsEdges) {
  simulate([&] {
    std::vector<u8> actual(lds_size);
    check_property(300, draw_lds_store, [&](const lane_case& store) {
      std::vector<u8> expected = actual;
      store.apply_to(request);
      apply_store([&](u64 address, unsigned byte, u8 value) {
        const u64 offset = static_cast<u32>(address);
        if (offset + std::min<u64>(request.size, 4) <= lds_size) expected[offset + byte] = value;
      });
      driver.send(lane_command::store, request.mask);
      actual = read_lds();
      ASSERT_TRUE(actual == expected);
    });
  });
}

INSTANTIATE_TEST_SUITE_P(, StoreOrder,
                         testing::Combine(testing::Values(timing_style::loose, timing_style::approximate),
                                          testing::Bool(), testing::ValuesIn(get_host_vector_paths())));

/// The parameters are the timing style and the number of host threads.
class StoreOrderInKernels : public testing::TestWithParam<std::pair<timing_style, unsigned>> {
protected:
  static constexpr u32 page_dword_count = 1024;

  static gpu_config create_config() {
    gpu_config config;
    config.compute_units = 2;
    config.timing = create_timing(GetParam().first);
    config.cu.host_threads = GetParam().second;
    return config;
  }

  /// Lane n has 4 * n in v0, 100 + n in v1 and 200 + n in v2.
  wait_end run_kernel(const std::string& assembly, u64 address) {
    wave64_dispatch_packet packet = load_bare_kernel(host.allocate(4096, code_permissions), R"(
      v_add_u32 v1, 100, v0
      v_add_u32 v2, 200, v0
      v_lshlrev_b32 v0, 2, v0
      )" + assembly + "\ns_endpgm",
                                                     address);
    packet.group_segment_size = 512;
    queue.dispatch(packet);
    return queue.wait();
  }

  /// Each lane's second dword is overwritten by the next lane's first.
  void expect_ascending_store_order(u32 first_index, u32 lane_count = wave_size) const {
    for (u32 lane = 0; lane < lane_count; ++lane) ASSERT_EQ(get_dword(first_index + lane), 100 + lane);
  }
  u32 get_dword(u32 index) const { return reinterpret_cast<const u32*>(data.bytes.data())[index]; }

  machine host{"host", create_config()};
  host_queue queue{host};
  device_buffer data = host.allocate(8192);
};

TEST_P(StoreOrderInKernels, HoldsForAGlobalStore) {
  ASSERT_EQ(run_kernel("global_store_dwordx2 v0, v[1:2], s[4:5]", data.address), wait_end::done);
  expect_ascending_store_order(0);
  EXPECT_EQ(get_dword(64), 263);
}

TEST_P(StoreOrderInKernels, Write2StoresAllFirstElementsBeforeTheSecond) {
  ASSERT_EQ(run_kernel(R"(
      ds_write2_b32 v0, v1, v2 offset1:1
      ds_read_b32 v1, v0
      s_waitcnt lgkmcnt(0)
      global_store_dword v0, v1, s[4:5])",
                       data.address),
            wait_end::done);
  EXPECT_EQ(get_dword(0), 100);
  for (u32 lane = 1; lane < wave_size; ++lane) EXPECT_EQ(get_dword(lane), 200 + lane - 1);
}

TEST_P(StoreOrderInKernels, HoldsWhenALaneIsRetriedAfterAPageFault) {
  // Lane 7 straddles the end of the read-only page, and the higher lanes succeed.
  wave64_map(&host.space(), data.address, data.bus_address, 4096, WAVE64_MAP_READ);
  const u32 first_index = page_dword_count - 8;
  ASSERT_EQ(run_kernel(R"(
      global_store_dwordx2 v0, v[1:2], s[4:5])",
                       data.address + u64{4} * first_index),
            wait_end::stopped);
  wave64_map(&host.space(), data.address, data.bus_address, 4096, WAVE64_MAP_READ | WAVE64_MAP_WRITE);
  wave64_queue_resume(&host.device(), queue.id());
  ASSERT_EQ(queue.wait(), wait_end::done);
  expect_ascending_store_order(first_index);
}

TEST_P(StoreOrderInKernels, HoldsForABufferStoreThatEndsOutOfRange) {
  ASSERT_EQ(run_kernel(R"(
      s_mov_b32 s6, 160
      s_mov_b32 s7, 0x20000
      buffer_store_dwordx2 v[1:2], v0, s[4:7], 0 offen)",
                       data.address),
            wait_end::done);
  expect_ascending_store_order(0, 40);
  EXPECT_EQ(get_dword(40), 0);
}

INSTANTIATE_TEST_SUITE_P(, StoreOrderInKernels,
                         testing::Values(std::pair(timing_style::loose, 1U), std::pair(timing_style::loose, 2U),
                                         std::pair(timing_style::approximate, 1U)));

}  // namespace
}  // namespace wave64::test
