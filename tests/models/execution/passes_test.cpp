// Each optimiser pass transforms the code pattern that it targets. isa_values_test checks that results do not change.
#include <cstring>

#include <gtest/gtest.h>

#include <wave64/models/execution/block_decoder.h>
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/passes/join_sums.h>
#include <wave64/tests/support/assemble.h>

namespace wave64::test {
namespace {

namespace slots = isa::slots;

/// Serves instruction fetches from `code`, which starts at address 0.
class code_host : public isa::wave_host {
public:
  explicit code_host(std::vector<u32> code) : code_(std::move(code)) {}

  lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind /*kind*/) override {
    std::memcpy(bytes.data(), &code_.at(address / 4), bytes.size());
    return lane_status::ok;
  }
  void access_lanes() override {}
  u64 get_time(isa::wave& /*requester*/, bool /*real_time*/) override { return 0; }
  void raise_interrupt(u32 /*m0*/) override {}
  void invalidate_instruction_cache() override {}

private:
  std::vector<u32> code_;
};

/// The optimised micro-ops of gfx900 `assembly`, with denormals enabled so that there are no flush stages.
isa::basic_block decode(const std::string& assembly, vector_path path = vector_path::portable) {
  const isa::code_cache_options options{.machine = isa::target::gfx900, .path = path};
  code_host host(assemble(options.machine, assembly + "\ns_endpgm"));
  const isa::wave_ptr w = isa::make_wave();
  w->host = &host;
  w->mode.bits = 0x3f0;
  isa::basic_block block;
  EXPECT_TRUE(isa::decode_block(*w, options, block, 64));
  std::erase_if(block.micro_ops, [](const isa::micro_op& op) {
    return op.origin->decoded.definition->operation == isa::operation_kind::end_program;
  });
  return block;
}

const isa::path_handlers& get_handlers(const isa::micro_op& op) {
  return isa::get_handler_table().get_handlers(*op.origin->decoded.definition).run;
}

bool has_specialised_handlers(const isa::micro_op& op, vector_path path) {
  return !get_handlers(op).get_def_use(path)->routed.empty();
}

TEST(Simplify, ReadsTheScalarInsteadOfItsBroadcast) {
  const isa::basic_block block = decode("v_mov_b32 v0, s5\nv_xor_b32 v1, v0, v2");
  ASSERT_EQ(block.micro_ops.size(), 2U);
  EXPECT_TRUE(block.micro_ops[1].sources[0].uniform);
  EXPECT_EQ(block.micro_ops[1].sources[0].offset, 5);
}

TEST(Simplify, DoesNotPropagateABroadcastPastAWriteOfExec) {
  const isa::basic_block block = decode("v_mov_b32 v0, s5\ns_mov_b64 exec, s[2:3]\nv_xor_b32 v1, v0, v2");
  ASSERT_EQ(block.micro_ops.size(), 3U);
  EXPECT_EQ(block.micro_ops[2].sources[0].offset, slots::vector(0));
}

TEST(Simplify, ComputesAUniformResultOnceAndBroadcastsIt) {
  const isa::basic_block block = decode("v_cvt_f32_u32 v1, s5");
  ASSERT_EQ(block.micro_ops.size(), 2U);
  EXPECT_EQ(block.micro_ops[0].result, slots::uniform_result(0));
  EXPECT_EQ(block.micro_ops[1].sources[0].offset, slots::uniform_result(0));
  EXPECT_EQ(block.micro_ops[1].result, slots::vector(1));
}

TEST(Simplify, RemovesABroadcastThatIsOverwritten) {
  const isa::basic_block block = decode("v_mov_b32 v0, s5\nv_not_b32 v0, v1");
  ASSERT_EQ(block.micro_ops.size(), 1U);
  EXPECT_EQ(block.micro_ops[0].sources[0].offset, slots::vector(1));
}

TEST(Simplify, SkipsACarryMaskThatIsOverwritten) {
  const isa::basic_block block = decode("v_add_co_u32 v0, vcc, v1, v2\nv_cmp_lt_u32 vcc, v3, v4");
  ASSERT_EQ(block.micro_ops.size(), 2U);
  EXPECT_FALSE(block.micro_ops[0].writes_mask);
  EXPECT_TRUE(block.micro_ops[1].writes_mask);
}

TEST(JoinSums, FusesAnAddAndItsAddWithCarry) {
  const isa::basic_block block = decode("v_add_co_u32 v4, vcc, v0, v2\nv_addc_co_u32 v5, vcc, v1, v3, vcc");
  ASSERT_EQ(block.micro_ops.size(), 1U);
  EXPECT_EQ(block.micro_ops[0].run, isa::sums.wide.get_handler(vector_path::portable));
  EXPECT_EQ(block.micro_ops[0].result, slots::vector(4));
}

TEST(JoinIndices, FusesASignExtensionAndItsShift) {
  const isa::basic_block block = decode("v_ashrrev_i32 v1, 31, v0\nv_lshlrev_b64 v[0:1], 2, v[0:1]");
  ASSERT_EQ(block.micro_ops.size(), 1U);
  EXPECT_EQ(block.micro_ops[0].run, isa::sums.offset.get_handler(vector_path::portable));
  EXPECT_EQ(block.micro_ops[0].immediate, isa::encode_index_immediate(2, true));
}

TEST(JoinIndices, FusesAScaledIndexAndTheAddOfItsBase) {
  const isa::basic_block block = decode(
      "v_ashrrev_i32 v3, 31, v2\nv_lshlrev_b64 v[4:5], 3, v[2:3]\n"
      "v_add_co_u32 v4, vcc, v6, v4\nv_addc_co_u32 v5, vcc, v7, v5, vcc\nv_not_b32 v3, v9");
  ASSERT_EQ(block.micro_ops.size(), 2U);
  EXPECT_EQ(block.micro_ops[0].run, isa::sums.indexed.get_handler(vector_path::portable));
  EXPECT_EQ(block.micro_ops[0].sources[0].offset, slots::vector(6));
  EXPECT_EQ(block.micro_ops[0].sources[1].offset, slots::vector(2));
}

TEST(MarkLiveConditions, StoresOnlyAConditionThatIsReadLater) {
  const isa::basic_block block =
      decode("v_cmp_lt_u32 vcc, v0, v1\nv_cndmask_b32 v2, v3, v4, vcc\nv_cmp_gt_u32 vcc, v0, v1");
  ASSERT_EQ(block.micro_ops.size(), 3U);
  EXPECT_TRUE(block.micro_ops[0].writes_condition);
  EXPECT_EQ(block.micro_ops[1].sources[2].offset, slots::condition);
  EXPECT_FALSE(block.micro_ops[2].writes_condition);
}

/// The portable path has no relay.
class PlanRelay : public testing::Test {
protected:
  void SetUp() override {
    std::erase(paths, vector_path::portable);
    if (paths.empty()) GTEST_SKIP() << "the host has only the portable vector path";
  }

  std::vector<vector_path> paths = get_host_vector_paths();
};

TEST_F(PlanRelay, ForwardsAResultInHostRegisters) {
  for (const vector_path path : paths) {
    const isa::basic_block block = decode("v_add_f32 v0, v1, v2\nv_mul_f32 v3, v0, v4", path);
    ASSERT_EQ(block.micro_ops.size(), 2U);
    EXPECT_TRUE(block.micro_ops[0].forwards_relay) << to_string(path);
    EXPECT_FALSE(block.micro_ops[1].forwards_relay) << to_string(path);
    if (has_specialised_handlers(block.micro_ops[1], path)) {
      EXPECT_EQ(block.micro_ops[1].sources[0].relayed, isa::source::get_latest_bit(0)) << to_string(path);
    }
  }
}

TEST_F(PlanRelay, SelectsTheHandlerForAUniformSource) {
  for (const vector_path path : paths) {
    const isa::basic_block block = decode("v_add_f32 v0, s1, v2", path);
    ASSERT_EQ(block.micro_ops.size(), 1U);
    const isa::micro_op& op = block.micro_ops[0];
    if (!has_specialised_handlers(op, path)) GTEST_SKIP() << "an instrumented build has no specialised handlers";
    EXPECT_NE(op.run, get_handlers(op).get_handler(path)) << to_string(path);
  }
}

}  // namespace
}  // namespace wave64::test
