// The kernel's PM4 and SDMA rings, and the memory hubs that translate their addresses.
#include <wave64/tests/models/amdgpu/pci_fixture.h>

namespace wave64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr u64 gart = amd_driver::gart_base;

class KernelRings : public testing::Test, protected pci_fixture {
protected:
  void run_sdma(const dword_list& packets) {
    driver.submit(driver.sdma, packets + dword_list{6, 0});
    EXPECT_THAT(wait_for_interrupts(), ElementsAre(testing::FieldsAre(8, 224, 0, 0, 0, 0)));
  }
  /// Reads through MMHUB, by an SDMA copy in an indirect buffer.
  u32 read_in_vmid(u32 vmid, u64 buffer_base, u64 address) {
    const u64 result = driver.allocate_ram(4);
    const u64 commands = buffer_base + driver.copy_to_ram({1, 3, 0, get_low(address), get_high(address),
                                                           get_low(buffer_base + result), get_high(buffer_base)});
    run_sdma({4 | vmid << 16, get_low(commands), get_high(commands), 7, 0, 0});
    return driver.get_ram(result);
  }
};

TEST_F(KernelRings, Pm4RingWrapsAndReportsItsReadPointerInDwords) {
  for (u32 value = 1; value <= 400; ++value) {
    driver.submit(driver.gfx, make_pm4(0x79, {amd_driver::scratch_register - 0xc000, value}) + dword_list{0xffff1000});
    platform.run(1);
    ASSERT_EQ(driver.read_register(amd_driver::scratch_register), value);
    ASSERT_EQ(driver.get_ram(driver.gfx.pointers), 4 * value % 1024);
  }
}

TEST_F(KernelRings, Pm4RingWaitsForTheRestOfAPacket) {
  const u64 word = driver.allocate_ram(4);
  const dword_list packet = make_write(gart + word, 7);
  driver.submit(driver.gfx, {packet.begin(), packet.end() - 1});
  platform.run(10);
  EXPECT_EQ(driver.get_ram(word), 0);
  driver.submit(driver.gfx, {packet.back()});
  platform.run(10);
  EXPECT_EQ(driver.get_ram(word), 7);
}

TEST_F(KernelRings, Pm4WaitsSkipsCopiesAndFences) {
  const u64 words = driver.allocate_ram(32);
  const u32 low = get_low(gart + words), high = get_high(gart);
  const u64 commands = driver.copy_to_ram(make_pm4(0x3c, {1 << 4 | 3, low, high, 0x50, 0xf0, 4}) +
                                          make_pm4(0x22, {low + 4, high, 0, 5}) + make_write(gart + words + 8, 1) +
                                          make_pm4(0x40, {5 << 8, amd_driver::scratch_register, 0, low + 12, high}));
  driver.submit(driver.gfx, make_pm4(0x3f, {get_low(commands), high, 23}) +
                                make_pm4(0x49, {5 << 8, 2 << 29 | 2 << 24, low + 16, high, 1, 2, 0}));
  platform.run(100);
  EXPECT_FALSE(driver.has_interrupts());
  driver.write_register(amd_driver::scratch_register, 9);
  driver.get_ram(words) = 0x155;
  EXPECT_THAT(wait_for_interrupts(), ElementsAre(testing::FieldsAre(0x14, 181, 0, 0, 0, 0)));
  EXPECT_THAT((driver.get_ram<std::array<u32, 6>>(words)), ElementsAre(0x155, 0, 0, 9, 1, 2));
}

TEST_F(KernelRings, AnUnknownPacketStopsOnlyItsRingAndIsNamed) {
  const u64 word = driver.allocate_ram(4);
  driver.submit(driver.gfx, make_pm4(0x2d, {3, 2}) + make_write(gart + word, 1));
  driver.submit(driver.sdma, {0x1ff});
  driver.execute(driver.kiq, {});
  platform.run(10);
  EXPECT_EQ(driver.get_ram(word), 0);
  EXPECT_THAT(stops, testing::UnorderedElementsAre(
                         "queue 1 (gfx): the packet type is not modelled: PM4 opcode 0x2d (DRAW_INDEX_AUTO)",
                         "queue 2 (SDMA0_GFX): the packet type is not modelled: SDMA opcode 0xff, sub-opcode 0x1"));
}

TEST_F(KernelRings, SdmaWritesDataPageEntriesAndRegisters) {
  const u64 table = driver.allocate_vram(3000 * 8);
  const u64 address = amd_driver::frame_buffer_base + table;
  run_sdma(dword_list{12, get_low(address), get_high(address), 0x61, 1 << 25, 0x5000, 1, 4096, 0, 2999} +
           dword_list{2, get_low(address + 8), get_high(address), 1, 0xaa, 0xbb} +
           dword_list{0xf000000e, amd_driver::scratch_register, 5} +
           // An HDP flush: write the request register, and poll the other.
           dword_list{8 | 1 << 26 | 3 << 28, 0xe27 << 2, 0xe26 << 2, 1 << 10, 1 << 10, 0xfff << 16});
  EXPECT_EQ(driver.get_vram(table), 0x0200'0001'0000'5061);
  EXPECT_EQ(driver.get_vram(table + 8), 0xbb'0000'00aa);
  EXPECT_EQ(driver.get_vram(table + 8 * 2999), 0x0200'0001'0000'5061 + 2999 * 4096);
  EXPECT_EQ(driver.read_register(amd_driver::scratch_register), 5);
}

TEST_F(KernelRings, Vmid0HasTheFrameBufferTheGartAndAgp) {
  const u64 ram_word = driver.copy_to_ram({11});
  const u64 vram_word = driver.allocate_vram(8);
  driver.get_vram(vram_word) = 22;
  driver.write_register(0x1a82f, 0x900000);
  driver.write_register(0x1a82e, 0xffffff);
  EXPECT_EQ(read_in_vmid(0, gart, gart + ram_word), 11);
  EXPECT_EQ(read_in_vmid(0, gart, amd_driver::frame_buffer_base + vram_word), 22);
  EXPECT_EQ(read_in_vmid(0, gart, 0xffff'9000'0000'0000 + ram_word), 11);
}

TEST_F(KernelRings, ATranslationIsCachedUntilItsHubInvalidatesIt) {
  const u64 page = driver.copy_to_ram({1});
  const u64 other_page = driver.copy_to_ram({2});
  EXPECT_EQ(read_in_vmid(0, gart, gart + page), 1);
  const u64 gart_table = driver.read_register(0x1a72b) & ~1U;
  driver.get_vram(gart_table + page / 4096 * 8) = other_page | amd_driver::system_page;
  const auto invalidate = [&](u32 request) {
    driver.execute(driver.kiq, make_pm4(0x3c, {1 << 6 | 3, request, request + 18, 0x7c0001, 1, 4}));
  };
  invalidate(0x28a3 + 17);
  EXPECT_EQ(read_in_vmid(0, gart, gart + page), 1);
  invalidate(0x1a6e3 + 17);
  EXPECT_EQ(read_in_vmid(0, gart, gart + page), 2);
}

/// The layout of gmc_v9_0_get_vm_pde with translate_further.
TEST_F(KernelRings, TranslateFurtherTablesMixLargeAndSmallPages) {
  const u64 root = driver.allocate_vram(4096), directory = driver.allocate_vram(4096);
  const u64 blocks = driver.allocate_vram(4096), pages = driver.allocate_vram(4096);
  const u64 word = driver.allocate_vram(8);
  driver.get_vram(word) = 33;
  driver.get_vram(root + 8) = directory | 1;
  driver.get_vram(directory + 16) = blocks | u64{9} << 59 | 1;
  driver.get_vram(blocks) = amd_driver::system_page;
  driver.get_vram(blocks + 24) = pages | u64{1} << 56 | 1;
  driver.get_vram(pages + 40) = word | 0x61;
  driver.write_register(0x1a6c0 + 4, 9 << 3 | 2 << 1 | 1);
  driver.write_register_pair(0x1a72b + 8, root | 1);
  constexpr u64 base = (u64{1} << 39) + (u64{2} << 30);
  EXPECT_EQ(read_in_vmid(4, base, base + (3 << 21) + (5 << 12)), 33);
}

TEST_F(KernelRings, TraceNamesRegistersAndDecodesPacketsAndInterrupts) {
  run_sdma({0xf000000e, amd_driver::scratch_register, 5});
  platform.run(1);
  for (const char* line :
       {"write CP_HQD_ACTIVE = 0x1\n", "write MMHUB.VM_CONTEXT0_CNTL = 0x1\n",
        "queue 0 (KIQ 2.1.0) mapped in GFXHUB VMID 0\n", "; queue_type=0x1 vmid_mask=0xff00 queue_mask=0xfcfcfcfc\n",
        "; register=SCRATCH_REG0 value=0x5\n", "write SCRATCH_REG0 = 0x5 by queue 2 (SDMA0_GFX) (storage)\n",
        "interrupt: SDMA trap; client=0x8 source=224 ring=0x0 MMHUB VMID 0", "MSI 0x41 to 0xfee01000\n"}) {
    EXPECT_THAT(log.str(), HasSubstr(line));
  }
}

}  // namespace
}  // namespace wave64::test
