// Tests of the memory model through the code that LLVM emits for it.
#include <map>

#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class Litmus : public job_fixture, public testing::WithParamInterface<isa::target> {};

TEST_P(Litmus, WeakOutcomesAppearExactlyWhereTheFencesAllowThem) {
  constexpr unsigned instance_count = 64;
  const std::map<std::string, bool> may_be_weak{{"message_agent", false},     {"message_system", false},
                                                {"message_no_release", true}, {"message_no_acquire", true},
                                                {"message_work_group", true}, {"buffering_agent", false},
                                                {"buffering_no_fence", true}, {"lock_agent", false},
                                                {"lock_work_group", true},    {"coherence", false}};
  write_file(directory / "code", compile(WAVE64_TIMED_KERNELS "/litmus.cl", GetParam(), {"-cl-std=CL2.0"}));
  std::string buffers;
  std::string dispatches;
  for (const auto& [kernel, allowed] : may_be_weak) {
    const char* const comma = buffers.empty() ? "" : ",";
    buffers += fmt::format(R"({0}"{1}": {{"type": "u32", "count": {2}, "save": "{1}"}},
                                 "{1} memory": {{"type": "u32", "count": {3}}})",
                           comma, kernel, instance_count, 64 * instance_count);
    dispatches +=
        fmt::format(R"({0}{{"kernel": "{1}", "grid": [{2}], "workgroup": [1], "args": ["{1} memory", "{1}"]}})", comma,
                    kernel, 2 * instance_count);
  }

  std::map<std::string, i64> weak_counts;
  for (unsigned seed = 1; seed <= 4; ++seed) {
    write("config", fmt::format(R"({{"compute_units": 16, "timing": {{"seed": {}, "check_protocol": true}}}})", seed));
    const process_result result =
        run(fmt::format(R"({{"code": "code", "buffers": {{{}}}, "dispatches": [{}]}})", buffers, dispatches),
            {"--timing", "at", "--config", "config", "--max-instructions", "10000000"});
    ASSERT_EQ(result.status, 0) << result.errors;
    for (const auto& [kernel, allowed] : may_be_weak) weak_counts[kernel] += std::ranges::count(read(kernel), 3);
  }
  for (const auto& [kernel, allowed] : may_be_weak)
    EXPECT_EQ(weak_counts[kernel] != 0, allowed) << kernel << ": " << weak_counts[kernel];
}

INSTANTIATE_TEST_SUITE_P(On, Litmus,
                         testing::Values(isa::target::gfx701, isa::target::gfx900, isa::target::gfx90a,
                                         isa::target::gfx942),
                         [](const auto& param_info) { return std::string(isa::to_string(param_info.param)); });

}  // namespace
}  // namespace wave64::test
