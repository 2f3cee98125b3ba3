#include <cstring>

#include <wave64/platform/host_queue.h>
#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {

/// Never sets the response status, and ignores byte enables.
struct noncompliant_memory : sc_core::sc_module {
  tlm_utils::simple_target_socket<noncompliant_memory> socket{"socket"};
  std::vector<u32> words = std::vector<u32>(1024, 7);

  explicit noncompliant_memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &noncompliant_memory::transport);
  }
  void transport(::tlm::tlm_generic_payload& p, sc_core::sc_time& /*delay*/) {
    if (p.is_read()) std::memcpy(p.get_data_ptr(), &words.at(p.get_address() / 4), p.get_data_length());
    if (p.is_write()) std::memcpy(&words.at(p.get_address() / 4), p.get_data_ptr(), p.get_data_length());
  }
};

TEST(NoncompliantMemory, WorksWithOneWarningAndPreservesTheBytesBetweenLanes) {
  machine host("machine", {}, protocol_checks::off);
  noncompliant_memory memory("memory");
  host.bus.map(0, 4096, memory.socket);
  gpu_fixture::capture_warnings();
  host_queue queue(host);
  wave64_map(&host.space(), 0x1000, 0, 4096, gpu_fixture::read_write);
  queue.dispatch(load_bare_kernel(host.allocate(4096, code_permissions), R"(
    s_load_dword s8, s[4:5], 0
    v_lshlrev_b32 v1, 3, v0
    global_store_dword v1, v0, s[4:5]
    s_endpgm)",
                                  0x1000));
  EXPECT_EQ(queue.wait(), wait_end::done);
  EXPECT_THAT(std::vector(&memory.words[10], &memory.words[14]), testing::ElementsAre(5, 7, 6, 7));
  EXPECT_THAT(gpu_fixture::warnings, testing::ElementsAre(testing::HasSubstr("no response status")));
}

}  // namespace wave64::test
