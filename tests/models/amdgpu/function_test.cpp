// The configuration space, the BARs and the interrupt ring.
#include <wave64/platform/bus_access.h>
#include <wave64/tests/models/amdgpu/pci_fixture.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr u32 config = pci_access::config_region;

dword_list make_interrupt(u32 context_id) { return make_pm4(0x49, {5 << 8, 1 << 24, 0, 0, 0, 0, context_id}); }

TEST(PciFunction, IdentifiesItselfAndSizesItsBars) {
  pci_fixture fixture;
  const amd_driver& driver = fixture.driver;
  EXPECT_EQ(driver.device.read(config, 0), 0x687f1002);
  EXPECT_EQ(driver.device.read(config, 8) >> 8, 0x038000);
  std::vector<u32> masks;
  for (u64 offset = 0x10; offset <= 0x24; offset += 4) {
    driver.write(config, offset, ~0U);
    masks.push_back(driver.device.read(config, offset));
  }
  EXPECT_THAT(masks, ElementsAre(0xfc00000c, ~0U, 0xffe0000c, ~0U, 0, 0xfff80000));
  driver.write(config, 0x10, u64{0x8'0000'0000});
  EXPECT_THAT(fixture.platform.gpu.get_bar(pci_bar::vram), testing::FieldsAre(0x8'0000'0000, 64 << 20, true));
  EXPECT_EQ(driver.read_register(0xde3), 64) << "RCC_CONFIG_MEMSIZE";

  fixture.platform.gpu.reset();
  EXPECT_THAT(fixture.platform.gpu.get_bar(pci_bar::vram), testing::FieldsAre(0, 64 << 20, false));
  std::array<std::byte, 8> bytes{};
  EXPECT_EQ(fixture.platform.transport(::tlm::TLM_READ_COMMAND, pci_access::register_region, 0x7fffc, bytes),
            ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

TEST(PciFunction, RejectsCardsAndSizesThatItsRegistersCannotDescribe) {
  const auto expect_rejection = [](const gpu_config& rejected, const std::string& text) {
    EXPECT_THAT([&] { get_pci_gpu_config(rejected); }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr(text)));
  };
  expect_rejection(gpu_for(isa::target::gfx942), "not modelled for gfx942; they are for gfx900 (vega10), gfx906");
  expect_rejection({.cu = {}, .compute_units = 65, .timing = {}}, "compute_units is 65");
  expect_rejection({.cu = {}, .memory_bytes = 100 << 20, .timing = {}}, "memory_bytes is 104857600");
  EXPECT_FALSE(get_pci_gpu_config(gpu_for(isa::target::gfx90a)).cu.sram_ecc);
}

TEST(PciFunction, VramIsTheSameThroughTheBarTheIndexRegistersAndDmi) {
  pci_fixture fixture;
  amd_driver& driver = fixture.driver;
  const u64 offset = driver.allocate_vram(4096);
  driver.write(0, offset, 0x1234U);
  driver.write_register(0, 1U << 31 | get_low(offset));
  EXPECT_EQ(driver.read_register(1), 0x1234);
  driver.write_register(1, 0x5678);
  EXPECT_EQ(driver.device.read(0, offset), 0x5678);

  u32 value = 0;
  ::tlm::tlm_generic_payload payload;
  initialize_payload(payload, ::tlm::TLM_READ_COMMAND, offset, &value, sizeof value);
  ::tlm::tlm_dmi dmi;
  ASSERT_TRUE(fixture.platform.vram_bar->get_direct_mem_ptr(payload, dmi));
  EXPECT_EQ(dmi.get_dmi_ptr()[offset], 0x78);
}

TEST(PciFunction, VramBarCompletesNonBlockingRequests) {
  struct responding_platform : pci_platform {
    using handler = ::tlm::tlm_sync_enum (pci_platform::*)(::tlm::tlm_generic_payload&, ::tlm::tlm_phase&,
                                                           sc_core::sc_time&);
    std::vector<u32> responses;

    responding_platform(const sc_core::sc_module_name& name) : pci_platform(name, make_small_pci_config()) {
      vram_bar.register_nb_transport_bw(this, static_cast<handler>(&responding_platform::receive));
    }
    ::tlm::tlm_sync_enum receive(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                 sc_core::sc_time& /*delay*/) {
      if (phase == ::tlm::BEGIN_RESP) responses.push_back(*payload.get_data_ptr());
      return ::tlm::TLM_ACCEPTED;
    }
  } platform("platform");
  platform.run(0);
  std::array<u8, 2> data{};
  std::array<::tlm::tlm_generic_payload, 2> payloads;
  const auto send = [&](unsigned index, ::tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    platform.vram_bar->nb_transport_fw(payloads.at(index), phase, delay);
    platform.run(1);
  };
  for (unsigned index = 0; index < 2; ++index) {
    platform.vram.bytes()[index] = std::byte(7 + index);
    initialize_payload(payloads.at(index), ::tlm::TLM_READ_COMMAND, index, &data.at(index), 1);
    send(index, ::tlm::BEGIN_REQ);
  }
  EXPECT_THAT(platform.responses, ElementsAre(7)) << "the first response has not ended";
  send(0, ::tlm::END_RESP);
  EXPECT_THAT(platform.responses, ElementsAre(7, 8));
}

TEST(PciFunction, AccessesNoSystemMemoryWithoutBusMastering) {
  pci_fixture fixture;
  amd_driver& driver = fixture.driver;
  const u64 word = driver.allocate_ram(4);
  driver.write(config, 4, u16{2});
  driver.submit(driver.gfx, make_write(amd_driver::gart_base + word, 1));
  fixture.platform.run(10);
  EXPECT_EQ(driver.get_ram(word), 0);
  EXPECT_THAT(fixture.stops, ElementsAre(HasSubstr("(gfx): a memory access by the queue failed")));
  EXPECT_THAT(fixture.platform.msis, testing::IsEmpty());
}

TEST(InterruptRing, SendsOneMsiUntilTheReadPointerIsWritten) {
  pci_fixture fixture;
  amd_driver& driver = fixture.driver;
  for (u32 id = 1; id <= 2; ++id) {
    driver.submit(driver.gfx, make_interrupt(id));
    fixture.platform.run(10);
  }
  EXPECT_THAT(fixture.platform.msis, ElementsAre(testing::Pair(amd_driver::msi_address, amd_driver::msi_data)));
  driver.write_register(0x1123, 32);
  fixture.platform.run(10);
  EXPECT_EQ(fixture.platform.msis.size(), 2) << "one vector is still unread";
  EXPECT_THAT(driver.take_interrupts(),
              ElementsAre(testing::FieldsAre(0x14, 181, 0, 0, 0, 1), testing::FieldsAre(0x14, 181, 0, 0, 0, 2)));
  fixture.platform.run(10);
  EXPECT_EQ(fixture.platform.msis.size(), 2);
}

TEST(InterruptRing, LosesNoVectorWhileTheRingIsFull) {
  pci_fixture fixture;
  amd_driver& driver = fixture.driver;
  constexpr u32 count = 300;
  for (u32 id = 0; id < count; ++id) {
    driver.submit(driver.gfx, make_interrupt(id));
    fixture.platform.run(1);
  }
  for (u32 expected = 0; expected < count;) {
    for (const interrupt_entry& entry : fixture.wait_for_interrupts()) ASSERT_EQ(entry.data, expected++);
  }
}

std::string draw_hostile_input() {
  std::string input(600, '\0');
  for (char& byte : input) byte = static_cast<char>(draw_below(256));
  return input;
}

class HostileDriver : public testing::TestWithParam<timing_style> {};

TEST_P(HostileDriver, LeavesADeviceThatWorksAfterAReset) {
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_DO_NOTHING);
  pci_fixture fixture(make_small_pci_config(GetParam()));
  check_property(12, draw_hostile_input, [&](const std::string& input) {
    run_hostile_driver(fixture.platform, input);
    fixture.platform.gpu.reset();
    fixture.platform.run(10);
    fixture.driver = amd_driver(fixture.platform.get_access());
    const u64 signal = fixture.driver.create_signal();
    fixture.driver.submit(fixture.driver.create_queue(fixture.driver.create_process()),
                          fixture.create_dispatch("s_endpgm", 0, signal));
    fixture.driver.send_run_list();
    EXPECT_NO_THROW(fixture.wait_for_signal(signal));
  });
}

INSTANTIATE_TEST_SUITE_P(In, HostileDriver, testing::Values(timing_style::loose, timing_style::approximate),
                         [](const auto& test) { return test.param == timing_style::loose ? "lt" : "at"; });

}  // namespace
}  // namespace wave64::test
