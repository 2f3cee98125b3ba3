// The MMU, and the driver's page tables.
#include <random>

#include <wave64/models/memory/mmu.h>
#include <wave64/models/memory/page_table.h>
#include <wave64/tests/models/control/gpu_fixture.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {

/// A standalone MMU that receives the driver's register writes directly.
struct PageTables : testing::Test, sc_core::sc_module {
  test_memory memory{"memory", 4 << 20};
  lane_adapter port{"port", vector_path::portable};
  lane_initiator_socket unused_socket{"no_lanes"};
  mmu translator{port};
  u64 next_page = 0x1000;
  u64 last_page = 0x3ff000;
  std::vector<u64> freed;
  u32 selected_space = 0;
  wave64_device device{};
  wave64_space space{};

  explicit PageTables(const sc_core::sc_module_name& name = "top") : sc_module(name) {
    unused_socket.bind(port.lanes);
    port.memory.bind(memory.socket);
    device.host.context = this;
    device.host.write_register = [](void* self, u32 offset, u32 value) {
      auto& test = *static_cast<PageTables*>(self);
      if (offset == WAVE64_REG_TLB_INVALIDATE) test.translator.invalidate(value);
      if (offset == WAVE64_REG_SPACE_SELECT) test.selected_space = value;
      if (offset == WAVE64_REG_SPACE_PAGE_TABLE)
        test.translator.set_root(static_cast<address_space_id>(test.selected_space), value);
    };
    device.host.allocate_page = [](void* self) {
      auto& test = *static_cast<PageTables*>(self);
      return test.next_page > test.last_page ? 0 : std::exchange(test.next_page, test.next_page + 4096);
    };
    device.host.page_pointer = [](void* self, u64 address) -> void* {
      return &static_cast<PageTables*>(self)->memory.bytes.at(address);
    };
    wave64_space_create(&space, &device, 1);
  }
  void SetUp() override { sc_core::sc_start(sc_core::SC_ZERO_TIME); }

  translation translate(u64 address, access_kind kind = access_kind::read, address_space_id id = 1) {
    sc_core::sc_time delay;
    return translator.translate(id, address, kind, delay);
  }
};

// The entries use the bit numbers of Linux's amdgpu_vm.h.
TEST_F(PageTables, TheMmuReadsGfx9Entries) {
  const u64 address = u64{1} << 39 | u64{2} << 30 | 3 << 21 | 5 << 12;
  memory.set<u64>(0x1000 + 8 * 1, 0x10001);
  memory.set<u64>(0x10000 + 8 * 2, 0x11001);
  memory.set<u64>(0x11000 + 8 * 3, 0x12001);
  memory.set<u64>(0x12000 + 8 * 5, 0xabcd5000 | 2 << 7 | 0x21);
  memory.set<u64>(0x11000 + 8 * 4, u64{1} << 54 | 0x600000 | 0x51);
  EXPECT_THAT(translate(address + 9), testing::FieldsAre(lane_status::ok, address - 0x1000, 0x4000, 0xabcd4000, false));
  EXPECT_EQ(translate(address, access_kind::write).status, lane_status::forbidden);
  EXPECT_EQ(translate(address, access_kind::fetch).status, lane_status::forbidden);
  EXPECT_THAT(translate(address + 0x200000, access_kind::fetch),
              testing::FieldsAre(lane_status::ok, address + 0x200000 - 0x5000, 0x200000, 0x600000, false));
  EXPECT_EQ(translate(address + 0x200000, access_kind::write).status, lane_status::ok);
  EXPECT_EQ(translate(address + 0x200000, access_kind::read_write).status, lane_status::forbidden);
  EXPECT_EQ(translate(address + 0x8000).status, lane_status::unmapped);
  EXPECT_EQ(translate(address | u64{1} << 48).status, lane_status::unmapped);
  EXPECT_EQ(translate(address, access_kind::read, 2).status, lane_status::unmapped);
  memory.set<u64>(0x1000, 0x7000'0001);
  EXPECT_EQ(translate(0).status, lane_status::bus_error);
}

// Linux's MTYPE_NC, MTYPE_RW, MTYPE_CC and MTYPE_UC.
TEST_F(PageTables, OnlyMemoryType3IsUncached) {
  wave64_map(&space, 0, 0x5000, 4096, WAVE64_MAP_READ);
  for (u64 type = 0; type < 4; ++type) {
    memory.set<u64>(0x4000, type << 57 | 0x5021);
    translator.invalidate(0b10);
    EXPECT_THAT(translate(0), testing::FieldsAre(lane_status::ok, 0, 4096, 0x5000, type == 3)) << type;
  }
}

// Linux's AMDGPU_GMC_HOLE_START and AMDGPU_GMC_HOLE_END.
TEST_F(PageTables, ASignExtendedAddressSharesTheEntryOfItsLow48Bits) {
  wave64_map(&space, 0x7fff'ffff'f000, 0x300000, 8192, WAVE64_MAP_READ);
  for (const u64 page : {u64{0xffff'8000'0000'0000}, u64{0x0000'8000'0000'0000}})
    EXPECT_THAT(translate(page + 9), testing::FieldsAre(lane_status::ok, page, 4096, 0x301000, false));
  EXPECT_EQ(translator.get_walk_count(), 1);
  for (const u64 address : {u64{0xffff'7fff'ffff'f000}, u64{0xfffe'8000'0000'0000}, u64{0x7fff'8000'0000'0000}})
    EXPECT_EQ(translate(address).status, lane_status::unmapped);
}

TEST_F(PageTables, TheDriverAcceptsSignExtendedAddresses) {
  constexpr u64 top_page = ~u64{4095};
  EXPECT_EQ(wave64_map(&space, top_page, 0x300000, 8192, WAVE64_MAP_READ), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_map(&space, 0xffff'7fff'ffff'f000, 0x300000, 8192, WAVE64_MAP_READ), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_map(&space, top_page - 4096, 0x300000, 8192, WAVE64_MAP_READ), WAVE64_OK);
  EXPECT_EQ(wave64_unmap(&space, top_page - 4096, 4096), WAVE64_OK);
  EXPECT_EQ(translate(top_page - 4096).status, lane_status::unmapped);
  EXPECT_EQ(translate(top_page).physical, 0x301000);
}

TEST_F(PageTables, ADestroyedSpaceMapsNothingAndFreesEachTableOnce) {
  wave64_map(&space, 0x1000, 0x300000, 4096, WAVE64_MAP_READ);
  wave64_map(&space, u64{5} << 39, 0x200000, 0x203000, WAVE64_MAP_READ);
  wave64_map(&space, u64{3} << 30, 0x300000, 4096, WAVE64_MAP_READ);
  wave64_unmap(&space, u64{3} << 30, 4096);
  ASSERT_EQ(translate(0x1000).status, lane_status::ok);
  wave64_space_destroy(&space, [](void* self, u64 page) { static_cast<PageTables*>(self)->freed.push_back(page); });
  EXPECT_EQ(translate(0x1000).status, lane_status::unmapped);
  std::vector<u64> allocated;
  for (u64 page = 0x1000; page < next_page; page += 4096) allocated.push_back(page);
  EXPECT_THAT(freed, testing::UnorderedElementsAreArray(allocated));
}

TEST_F(PageTables, TheTlbKeepsATranslationUntilItsSpaceIsInvalidated) {
  wave64_map(&space, 0, 0x5000, 4096, WAVE64_MAP_READ);
  EXPECT_EQ(translate(0).physical, 0x5000);
  memory.set<u64>(0x4000, 0x9021);
  translator.invalidate(0b101);
  EXPECT_EQ(translate(0).physical, 0x5000);
  translator.invalidate(0b010);
  EXPECT_EQ(translate(0).physical, 0x9000);
  EXPECT_EQ(translator.get_walk_count(), 2);
}

TEST_F(PageTables, AnInvalidationRestartsAWalkInProgress) {
  wave64_map(&space, 0, 0x5000, 4096, WAVE64_MAP_READ);
  memory.on_access = [&] {
    if (memory.log.size() == 4) translator.set_root(1, 0);
  };
  EXPECT_EQ(translate(0).status, lane_status::unmapped);
}

TEST_F(PageTables, AnAlignedGibibyteNeedsOneTranslationAndThreeTables) {
  constexpr u64 gib = u64{1} << 30;
  ASSERT_EQ(wave64_map(&space, 4 * gib, gib + 0x200000, gib, WAVE64_MAP_READ), WAVE64_OK);
  EXPECT_THAT(translate(4 * gib + 12'345'678),
              testing::FieldsAre(lane_status::ok, 4 * gib, gib, gib + 0x200000, false));
  EXPECT_EQ(next_page, 0x4000);
}

TEST_F(PageTables, TheDriverRejectsInvalidRangesAndChangesNothingWhenPageAllocationFails) {
  EXPECT_EQ(wave64_map(&space, 1, 0, 4096, WAVE64_MAP_READ), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_map(&space, 0, WAVE64_ADDRESS_LIMIT, 4096, WAVE64_MAP_READ), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_unmap(&space, 4096, ~u64{4095}), WAVE64_BAD_ARGUMENT);
  last_page = 0x4000;
  EXPECT_EQ(wave64_map(&space, 0, 0x1000, 0x400000, WAVE64_MAP_READ), WAVE64_NO_MEMORY);
  EXPECT_EQ(translate(0).status, lane_status::unmapped);
}

namespace {

/// Maps or unmaps part of a range of `page_count` pages, which straddles two entries of the root table.
struct mapping_operation {
  static constexpr u64 page_count = 4096, base = (u64{1} << 39) - page_count * 2048;

  u64 first_page, mapped_page_count;
  u64 bus_address;  ///< 0 to unmap
  bool is_writable;
  u64 probe_seed;

  friend std::ostream& operator<<(std::ostream& out, const mapping_operation& operation) {
    out << (operation.bus_address == 0 ? "unmap " : "map ") << operation.mapped_page_count << " pages from page "
        << operation.first_page;
    if (operation.bus_address == 0) return out;
    return out << " to bus page " << operation.bus_address / 4096 << (operation.is_writable ? " writable" : "");
  }
};

mapping_operation draw_mapping_operation() {
  const u64 granule = u64{1} << draw_below(11);
  const u64 first_page = draw_below(mapping_operation::page_count / granule) * granule;
  return {first_page, std::min(mapping_operation::page_count - first_page, (1 + draw_below(4)) * granule),
          draw_one_in(3) ? 0 : (1 + draw_below(64)) * granule * 4096, draw_one_in(2), draw_bits()};
}

}  // namespace

TEST_F(PageTables, RandomMapsAndUnmapsMatchAListOfPages) {
  constexpr u64 page_count = mapping_operation::page_count, base = mapping_operation::base;
  const auto check_operations = [&](const std::vector<mapping_operation>& operations) {
    wave64_space_destroy(&space, [](void* /*context*/, u64 /*page*/) {});
    std::fill_n(memory.bytes.begin(), std::exchange(next_page, 0x1000), 0);
    ASSERT_EQ(wave64_space_create(&space, &device, 1), WAVE64_OK);
    std::vector<u64> expected(page_count);  // A bus address, with bit 0 for writable, or 0
    for (const auto& [first_page, count, bus_address, is_writable, probe_seed] : operations) {
      ASSERT_EQ(bus_address == 0 ? wave64_unmap(&space, base + first_page * 4096, count * 4096)
                                 : wave64_map(&space, base + first_page * 4096, bus_address, count * 4096,
                                              is_writable ? gpu_fixture::read_write : u32{WAVE64_MAP_READ}),
                WAVE64_OK);
      for (u64 n = 0; n < count; ++n)
        expected[first_page + n] = bus_address == 0 ? 0 : bus_address + n * 4096 + (is_writable ? 1 : 0);
      // The random order detects a fragment that is too large from either side.
      std::mt19937_64 probe_engine(probe_seed);
      for (int probe = 0; probe < 200; ++probe) {
        const u64 page = probe_engine() % page_count, address = base + page * 4096;
        const translation result = translate(address);
        const u64 can_write = translate(address, access_kind::write).status == lane_status::ok ? 1 : 0;
        ASSERT_EQ(result.status == lane_status::ok ? result.physical + (address - result.first) + can_write : 0,
                  expected[page])
            << "page " << page;
      }
      memory.log.clear();
    }
  };
  check_property(6, +[] { return draw_sequence(80, draw_mapping_operation); }, check_operations);
}

/// A GPU whose rings, code, signals and data are all at sign-extended addresses, up to the last page.
class SignExtendedAddresses : public testing::TestWithParam<timing_style> {
protected:
  static gpu_config create_config() {
    gpu_config config = gpu_for(isa::target::gfx900);
    config.compute_units = 1;
    config.timing.style = GetParam();
    return config;
  }

  /// `index` counts pages down from the end of the address space.
  device_buffer map_page(u64 index, u32 permissions = gpu_fixture::read_write) {
    device_buffer page = host.allocate(4096, permissions);
    page.address = 0 - 4096 * (index + 1);
    EXPECT_EQ(wave64_map(&host.space(), page.address, page.bus_address, 4096, permissions), WAVE64_OK);
    return page;
  }

  void run_until_idle() {
    while (host.run(microseconds(1000)) == run_end::interrupt) wave64_acknowledge(&host.device());
  }

  void dispatch(const std::string& assembly, u64 kernarg_address) {
    wave64_dispatch_packet packet = load_bare_kernel(map_page(5, code_permissions), assembly, kernarg_address);
    packet.completion_signal = done.address;
    wave64_signal_create(done, 1, 0);
    wave64_queue_create(&queue, &host.space(), 0, WAVE64_QUEUE_TYPE_AQL, map_page(6).memory(), 1024);
    submit(queue, packet);
    run_until_idle();
  }

  machine host{"machine", create_config()};
  wave64_queue queue{};
  wave64_memory done = map_page(4).memory();
};

TEST_P(SignExtendedAddresses, WorkForEveryKindOfAccess) {
  const device_buffer last_page = map_page(0);
  get_element(last_page, 1023) = 5;
  dispatch(R"(s_load_dword s7, s[4:5], 252
    s_mov_b32 s8, s4
    s_and_b32 s9, s5, 0xffff
    s_movk_i32 s10, 256
    s_mov_b32 s11, 0x27fac
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    v_add_u32 v1, s7, v0
    global_store_dword v0, v1, s[4:5]
    s_waitcnt vmcnt(0)
    buffer_load_dword v2, v0, s[8:11], 0 offen
    global_load_dword v3, v0, s[4:5]
    s_waitcnt vmcnt(0)
    v_add_u32 v2, v2, v3
    v_add_u32 v0, s4, v0
    v_mov_b32 v1, s5
    flat_atomic_add v[0:1], v2
    s_endpgm)",
           last_page.address + 4096 - 256);
  EXPECT_EQ(wave64_signal_value(done), 0);

  const device_buffer copy = map_page(2);
  wave64_queue dma{};
  wave64_queue_create(&dma, &host.space(), 1, WAVE64_QUEUE_TYPE_DMA, map_page(7).memory(), 1024);
  wave64_dma_copy(&dma, copy.address, last_page.address + 4096 - 256, 256);
  run_until_idle();
  for (u32 lane = 0; lane < wave_size; ++lane) EXPECT_EQ(get_element(copy, lane), 3 * (5 + 4 * lane));
}

// LLVM's llvm.amdgcn.s.getpc: the PC is sign-extended from 48 bits, also after a jump.
TEST_P(SignExtendedAddresses, SurviveAJumpAndLeaveTheTrapIdIntact) {
  const device_buffer results = map_page(0), handler = map_page(1, code_permissions);
  const std::vector<u32> code = assemble(isa::target::gfx900, "s_store_dword ttmp1, s[4:5], 4\ns_dcache_wb\ns_endpgm");
  std::memcpy(handler.bytes.data(), code.data(), 4 * code.size());
  wave64_space_set_trap_handler(&host.space(), handler.address, 0);
  dispatch(R"(s_getpc_b64 s[8:9]
    s_add_u32 s8, s8, 8
    s_setpc_b64 s[8:9]
    s_getpc_b64 s[8:9]
    s_store_dword s9, s[4:5], 0
    s_trap 3)",
           results.address);
  EXPECT_EQ(get_element(results, 0), 0xffffffff);
  EXPECT_EQ(get_element(results, 1), 0x0003ffff);
}

TEST_P(SignExtendedAddresses, AreReportedInFullByAFault) {
  constexpr u64 address = 0xffff'ffff'ffff'f010;
  dispatch("v_mov_b32 v0, 0\nv_mov_b32 v1, 7\nglobal_store_dword v0, v1, s[4:5]\ns_endpgm", address);
  wave64_stop stop{};
  ASSERT_TRUE(wave64_queue_stopped(&host.device(), 0, &stop));
  EXPECT_EQ(stop.address, address);
  const device_buffer page = map_page(0);
  wave64_queue_resume(&host.device(), 0);
  run_until_idle();
  EXPECT_EQ(get_element(page, 4), 7);
}

INSTANTIATE_TEST_SUITE_P(Gpu, SignExtendedAddresses, testing::Values(timing_style::loose, timing_style::approximate));

TEST(AddressSpaces, TwoQueuesSeeDifferentMemoryAtOneAddress) {
  gpu_fixture fixture;
  wave64_space second{};
  ASSERT_EQ(wave64_space_create(&second, fixture.get_device(), 15), WAVE64_OK);
  const device_buffer ring = fixture.allocate(4096), first_data = fixture.allocate(4),
                      second_data = fixture.allocate(4);
  wave64_map(&second, ring.address, ring.bus_address, 4096, gpu_fixture::read_write);
  wave64_map(&second, first_data.address, second_data.bus_address, 4096, gpu_fixture::read_write);
  wave64_queue first_queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA), second_queue{};
  wave64_queue_create(&second_queue, &second, 1, WAVE64_QUEUE_TYPE_DMA, ring.memory(), 1024);
  wave64_dma_fill(&first_queue, first_data.address, 1, 4);
  wave64_dma_fill(&second_queue, first_data.address, 2, 4);
  fixture.run();
  EXPECT_EQ(get_element(first_data), 1);
  EXPECT_EQ(get_element(second_data), 2);
}

}  // namespace wave64::test
