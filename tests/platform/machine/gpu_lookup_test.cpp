#include <gmock/gmock.h>

#include <wave64/models/gpu_config.h>

namespace wave64::test {

TEST(GpuNamed, ThrowsAnExceptionThatListsTheNamesWhenATypoIsDereferenced) {
  const auto lists_names = testing::ThrowsMessage<std::invalid_argument>(testing::AllOf(
      testing::HasSubstr("unknown GPU \"mi201\""), testing::HasSubstr("gfx90a"), testing::HasSubstr("mi210")));
  const auto constant = gpu_named("mi201");
  auto variable = gpu_named("mi201");
  EXPECT_THAT([] { *gpu_named("mi201"); }, lists_names);
  EXPECT_THAT([&] { *constant; }, lists_names);
  EXPECT_THAT([&] { return constant->queues; }, lists_names);
  EXPECT_THAT([&] { variable->queues = 1; }, lists_names);
}

TEST(GpuNamed, WorksAsAnOptional) {
  EXPECT_FALSE(gpu_named("mi201"));
  EXPECT_TRUE(gpu_named("mi201") == std::nullopt);
  EXPECT_EQ(gpu_named("mi201").value_or(gpu_config{}).compute_units, 64);
  const std::optional<gpu_config> empty = gpu_named("mi201");
  EXPECT_FALSE(empty.has_value());
  auto config = gpu_named("mi210");
  config->queues = 3;
  EXPECT_EQ((*config).queues, 3);
  config = gpu_config{};
  EXPECT_EQ(config->compute_units, 64);
}

TEST(GpuNamed, IgnoresLetterCase) {
  EXPECT_EQ(gpu_named("MI300X")->cu.target, isa::target::gfx942);
  EXPECT_EQ(gpu_named("GFX90a")->cu.target, isa::target::gfx90a);
}

}  // namespace wave64::test
