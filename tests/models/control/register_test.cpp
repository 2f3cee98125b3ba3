// Tests of the GPU's sockets and signals, without the project's bus or driver.
#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/models/control/registers/register_documents.h>
#include <wave64/platform/bus_access.h>
#include <wave64/platform/os/files.h>
#include <wave64/tests/models/control/gpu_fixture.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {

struct wide_platform : sc_core::sc_module, ::tlm::tlm_mm_interface {
  tlm_utils::simple_initiator_socket<wide_platform, 64> cpu{"cpu"};
  tlm_utils::simple_target_socket<wide_platform, 64> unused_memory{"no_memory"};
  protocol_checker<64> checker{"checker"};
  gpu<64> device{"gpu", *gpu_named("mi210")};
  sc_core::sc_signal<bool> interrupt;
  sc_core::sc_buffer<bool> reset;
  ::tlm::tlm_generic_payload payload{this};
  sc_core::sc_time delay;

  explicit wide_platform(const sc_core::sc_module_name& name) : sc_module(name) {
    cpu.bind(checker.from_initiator);
    checker.to_target.bind(device.registers);
    device.memory.bind(unused_memory);
    device.interrupt.bind(interrupt);
    device.reset.bind(reset);
  }
  void free(::tlm::tlm_generic_payload* /*payload*/) override {}

  template <class T>
  ::tlm::tlm_response_status send(::tlm::tlm_command command, u64 offset, T& data) {
    initialize_payload(payload, command, offset, &data, sizeof data);
    cpu->b_transport(payload, delay);
    return payload.get_response_status();
  }
  template <class T = u32>
  T read(u64 offset) {
    T data{};
    EXPECT_EQ(send(::tlm::TLM_READ_COMMAND, offset, data), ::tlm::TLM_OK_RESPONSE);
    return data;
  }
  template <class T>
  ::tlm::tlm_response_status write(u64 offset, T data) {
    return send(::tlm::TLM_WRITE_COMMAND, offset, data);
  }
};

struct Registers : testing::Test {
  wide_platform top{"top"};
  Registers() { gpu_fixture::capture_warnings(); }
};

TEST_F(Registers, IdentifyTheCardAtAnyAccessSize) {
  simulate([&] {
    EXPECT_THAT((top.read<std::array<u32, 6>>(0)),
                testing::ElementsAre(0x34365657, 1, 0x90a, 16 << 24 | 32 << 16 | 8 << 12 | 104, 65'536, 1700));
    EXPECT_EQ(top.read<char>(1), 'V');
    EXPECT_EQ(top.write(WAVE64_QUEUE_REG(31, RING), u64{0x1122334455667788}), ::tlm::TLM_OK_RESPONSE);
    top.write(WAVE64_QUEUE_REG(31, RING) + 3, u16{0xaabb});
    EXPECT_EQ(top.read<u64>(WAVE64_QUEUE_REG(31, RING)), 0x112233aabb667788);
  });
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_core::SC_ZERO_TIME) << "an idle GPU schedules nothing";
}

TEST_F(Registers, HonourByteEnables) {
  simulate([&] {
    top.write(WAVE64_QUEUE_REG(0, RING), ~u64{0});
    std::array<u8, 2> enables{TLM_BYTE_DISABLED, TLM_BYTE_ENABLED};
    top.payload.set_byte_enable_ptr(enables.data());
    top.payload.set_byte_enable_length(2);
    top.write(WAVE64_QUEUE_REG(0, RING), u64{0});
    EXPECT_EQ(top.read(WAVE64_REG_ID), 0x34005600);
    top.payload.set_byte_enable_ptr(nullptr);
    EXPECT_EQ(top.read<u64>(WAVE64_QUEUE_REG(0, RING)), 0x00ff00ff00ff00ff);
  });
}

TEST_F(Registers, RejectOrIgnoreInvalidAccessesWithAWarning) {
  simulate([&] {
    EXPECT_EQ(top.write(WAVE64_REG_INTERRUPT_STATUS, u64{7} << 32), ::tlm::TLM_COMMAND_ERROR_RESPONSE);
    EXPECT_EQ(top.read(WAVE64_REG_INTERRUPT_MASK), 0) << "a rejected access has no effect";
    EXPECT_EQ(top.write(0x24, 0), ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(top.write(WAVE64_QUEUE_REG(32, CONTROL), 0), ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
    top.write(WAVE64_QUEUE_REG(4, DOORBELL), u64{0});
    top.write(WAVE64_QUEUE_REG(4, CONTROL), 1);
    top.write(WAVE64_QUEUE_REG(4, RING), 64);
    top.write(WAVE64_QUEUE_REG(4, COMMAND), WAVE64_BIT(QUEUE_COMMAND_RESUME));
    EXPECT_EQ(top.read(WAVE64_REG_COMMAND), 0);

    u64 data = 0;
    initialize_payload(top.payload, ::tlm::TLM_READ_COMMAND, 0, &data, 8);
    top.payload.set_streaming_width(4);
    top.cpu->b_transport(top.payload, top.delay);
    EXPECT_EQ(top.payload.get_response_status(), ::tlm::TLM_BURST_ERROR_RESPONSE);
  });
  EXPECT_THAT(gpu_fixture::warnings,
              testing::ElementsAre("top.gpu: write to INTERRUPT_STATUS rejected: the register is read-only",
                                   "top.gpu: there is no register at 0x24", "top.gpu: there is no register at 0x3000",
                                   "top.gpu: write to QUEUE_DOORBELL[4] ignored: the queue is disabled",
                                   "top.gpu: write to QUEUE_RING[4] ignored: the queue is enabled",
                                   "top.gpu: RESUME in QUEUE_COMMAND[4] ignored: the queue is not stopped",
                                   "top.gpu: read of COMMAND returns 0: the register is write-only",
                                   "top.gpu: access at 0x0 rejected: data length is 8 and streaming width is 4; "
                                   "expected a non-empty access without streaming"));
}

TEST_F(Registers, HandleNonBlockingDebugAndDmiCalls) {
  simulate([&] {
    u32 data = 0;
    initialize_payload(top.payload, ::tlm::TLM_READ_COMMAND, WAVE64_REG_TARGET, &data, 4);
    ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
    EXPECT_EQ(top.cpu->nb_transport_fw(top.payload, phase, top.delay), ::tlm::TLM_COMPLETED);
    EXPECT_EQ(data, 0x90a);

    std::vector<u32> dump(WAVE64_REGISTER_BYTES / 4 + 1, 9);
    initialize_payload(top.payload, ::tlm::TLM_READ_COMMAND, 0, dump.data(), 4 + WAVE64_REGISTER_BYTES);
    EXPECT_EQ(top.cpu->transport_dbg(top.payload), WAVE64_REGISTER_BYTES);
    EXPECT_EQ(dump[2], 0x90a);
    EXPECT_EQ(dump.back(), 9);
    ::tlm::tlm_dmi dmi;
    EXPECT_FALSE(top.cpu->get_direct_mem_ptr(top.payload, dmi));

    initialize_payload(top.payload, ::tlm::TLM_WRITE_COMMAND, WAVE64_QUEUE_REG(0, CONTROL), &data, 4);
    EXPECT_EQ(top.cpu->transport_dbg(top.payload), 0);
    EXPECT_EQ(top.read(WAVE64_QUEUE_REG(0, STATUS)), WAVE64_QUEUE_DISABLED);
  });
  EXPECT_THAT(gpu_fixture::warnings, testing::IsEmpty());
}

TEST_F(Registers, DebugWritesReachPlainStorageAndEndAtAnyOtherRegister) {
  simulate([&] {
    const auto write_dbg = [&](u64 offset, auto data) {
      initialize_payload(top.payload, ::tlm::TLM_WRITE_COMMAND, offset, &data, sizeof data);
      return top.cpu->transport_dbg(top.payload);
    };
    EXPECT_EQ(write_dbg(WAVE64_QUEUE_REG(2, RING), u64{0x1122334455667780}), 8U);
    EXPECT_EQ(write_dbg(WAVE64_QUEUE_REG(2, RING) + 5, u8{0xaa}), 1U);
    EXPECT_EQ(top.read<u64>(WAVE64_QUEUE_REG(2, RING)), 0x1122aa4455667780U);
    // INTERRUPT_CLEAR follows the mask.
    EXPECT_EQ(write_dbg(WAVE64_REG_INTERRUPT_MASK, std::array<u32, 2>{3, 3}), 4U);
    EXPECT_EQ(top.read(WAVE64_REG_INTERRUPT_MASK), 3U);
    EXPECT_EQ(write_dbg(WAVE64_REG_COMMAND, WAVE64_BIT(COMMAND_RESET)), 0U);
    EXPECT_EQ(write_dbg(WAVE64_REG_SPACE_SELECT, u32{WAVE64_ADDRESS_SPACES}), 0U);
    top.write(WAVE64_QUEUE_REG(2, CONTROL), 1);
    EXPECT_EQ(write_dbg(WAVE64_QUEUE_REG(2, RING), u64{0}), 0U);
  });
  EXPECT_THAT(gpu_fixture::warnings, testing::IsEmpty());
}

TEST_F(Registers, APulseOfNoLengthAndTheMethodBothReset) {
  simulate([&] {
    const auto is_reset_by = [&](const std::function<void()>& action) {
      top.write(WAVE64_REG_INTERRUPT_MASK, 1);
      action();
      sc_core::wait(microseconds(1));
      return top.read(WAVE64_REG_INTERRUPT_MASK) == 0;
    };
    const auto pulse = [&] {
      top.reset.write(true);
      top.reset.write(false);
    };
    EXPECT_FALSE(is_reset_by(pulse)) << "a power-on pulse must not undo the driver's first writes";
    EXPECT_TRUE(is_reset_by(pulse));
    EXPECT_TRUE(is_reset_by([&] { top.device.reset(); }));
    EXPECT_FALSE(is_reset_by([] {}));
  });
}

TEST_F(Registers, TheInterruptFollowsTheMaskAndTheResetSignalClearsAllState) {
  simulate([&] {
    top.write(WAVE64_QUEUE_REG(0, CONTROL), 1);
    top.write(WAVE64_QUEUE_REG(0, COMMAND), WAVE64_BIT(QUEUE_COMMAND_HALT));
    sc_core::wait(microseconds(1));
    EXPECT_FALSE(top.interrupt.read());
    top.write(WAVE64_REG_INTERRUPT_MASK, WAVE64_BIT(INTERRUPT_STATUS_QUEUE_STOPPED));
    sc_core::wait(top.interrupt.posedge_event());

    top.reset.write(true);
    sc_core::wait(top.interrupt.negedge_event());
    top.write(WAVE64_REG_INTERRUPT_MASK, 1);
    EXPECT_EQ(top.read(WAVE64_REG_INTERRUPT_MASK), 0);
    EXPECT_EQ(top.read(WAVE64_QUEUE_REG(0, STATUS)), WAVE64_QUEUE_DISABLED);
    top.reset.write(false);
    sc_core::wait(microseconds(1));
    top.write(WAVE64_REG_INTERRUPT_MASK, 1);
    EXPECT_EQ(top.read(WAVE64_REG_INTERRUPT_MASK), 1);
  });
}

TEST(Configuration, IsCheckedAtElaboration) {
  gpu_config config;
  config.queues = 33;
  EXPECT_THAT([&] { const gpu<> device("gpu", config); },
              testing::ThrowsMessage<std::invalid_argument>("queues is 33, but must be from 1 to 32"));
  for (const std::string_view name : gpu_names()) EXPECT_NO_THROW(validate(*gpu_named(name))) << name;
  for (const isa::target target : isa::all_targets) EXPECT_EQ(gpu_named(isa::to_string(target))->cu.target, target);
  EXPECT_FALSE(gpu_named(""));
}

TEST(RegisterDocuments, MatchTheRegisterDefinitions) {
  const std::filesystem::path docs = WAVE64_DOCS;
  EXPECT_THAT(read_file(docs / "registers.md"), testing::HasSubstr(format_registers_markdown()))
      << "`wave64 registers` prints the tables";
  EXPECT_EQ(read_file(docs / "registers.rdl"), format_registers_systemrdl())
      << "`wave64 registers --systemrdl` prints it";
  EXPECT_EQ(read_file(docs / "ip-xact/gpu.xml"), format_registers_ip_xact())
      << "`wave64 registers --ip-xact` prints it";
}

}  // namespace wave64::test
