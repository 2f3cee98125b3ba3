#include <wave64/tests/rtl_cosim/rtl_fixture.h>

namespace wave64::test {
namespace {

const std::string axi_l2 = rtl_test_directory / "units/axi_l2.sv";

class Axi : public job_fixture {
protected:
  process_result run_cosim(std::vector<std::string> options) const {
    options.insert(options.begin(),
                   {"cosim", "--bus", "axi5", "--top", "axi_l2", "--rtl", axi_l2, "--transactions", "1500"});
    return run_cli(options);
  }
};

TEST_F(Axi, AUnitPassesWithEitherMemoryPortAndAnyBusWidth) {
  for (const process_result& run : {run_cosim({}), run_cosim({"-DNATIVE_MEMORY", "--parameter", "BYTES=32"})}) {
    EXPECT_STATUS(run, 0);
    // AXI5 encodes 11 operations, and each has 24 bins.
    EXPECT_THAT(run.output, testing::ContainsRegex("stall +[0-9]+ of 264 "));
  }
}

TEST_F(Axi, EachViolationIsReported) {
  for (const auto& [fault, message] :
       std::initializer_list<std::pair<std::string, std::string>>{{"umin", "umin of"},
                                                                  {"wrong_id", "RID is"},
                                                                  {"no_compare", "is SLVERR"},
                                                                  {"posted_write", "responded"},
                                                                  {"store_returns", "RID is"}}) {
    const process_result run = run_cosim({"--plusarg", "fault=" + fault});
    EXPECT_STATUS(run, 1);
    EXPECT_THAT(run.errors, AllOf(HasSubstr("axi_l2 failed in cycle"), HasSubstr(message))) << fault;
  }
  EXPECT_STATUS(run_cosim({"--plusarg", "fault=no_compare", "--operations", "add,swap,umin"}), 0);
}

TEST_F(Axi, MemoryAcceptsDataBeforeItsAddressOnlyOnRequest) {
  EXPECT_STATUS(run_cosim({"--plusarg", "fault=data_first"}), 0);
  EXPECT_STATUS(run_cosim({"--plusarg", "fault=data_first", "--write-data-first-percent", "50"}), 1);
  EXPECT_STATUS(run_cosim({"--write-data-first-percent", "50"}), 0);
}

TEST_F(Axi, WhatTheBenchCannotDriveIsRejected) {
  EXPECT_THAT(run_cosim({"--operations", "add,fadd"}).errors, HasSubstr("the bus cannot encode fadd"));
  EXPECT_THAT(run_cosim({"--parameter", "BYTES=4"}).errors,
              HasSubstr("S_AXI_WDATA has 32 bits; expected a power of two from 64"));
  EXPECT_THAT(run_cli({"cosim", "--top", "axi_l2", "--rtl", axi_l2}).errors, HasSubstr("needs --bus axi5"));
  EXPECT_THAT(run_cli({"cosim", "--bus", "axi5", "--rtl", descending_l2}).errors, HasSubstr("such as awvalid"));
}

TEST_F(Axi, AKernelRunsOnAUnitWithFewerAddressBits) {
  // The two counters are 1 MiB apart, so they have the same 20 address bits.
  const process_result run = run_kernel(
      R"(kernel void k(global uint* n) {
        atomic_sub(n + (get_local_id(0) & 1 ? 1 << 18 : 0), get_local_id(0));
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) n[1] = atomic_cmpxchg(n + (1 << 18), -16, 1);
      })",
      R"("n": {"type": "i32", "count": 262145, "print": 2})", R"("grid": [8], "workgroup": [8], "args": ["n"])",
      {"--bus", "axi5", "--top", "axi_l2", "--record-atomics", "r.json", "--rtl", axi_l2});
  EXPECT_STATUS(run, 0);
  EXPECT_THAT(run.output, HasSubstr("n = [-12, -16, ...]"));
  EXPECT_STATUS(run_cli({"cosim", "--replay", "r.json", "--bus", "axi5", "--top", "axi_l2", "--rtl", axi_l2}), 0);
}

}  // namespace
}  // namespace wave64::test
