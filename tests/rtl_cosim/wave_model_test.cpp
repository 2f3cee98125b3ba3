#include <gmock/gmock.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/dpi/wave_model.h>
#include <wave64/tests/support/assemble.h>

namespace wave64::test {
namespace {

using testing::ElementsAre;

class WaveModel : public testing::Test {
protected:
  struct request_header {
    int command = 0, space = 0, op = 0, bytes = 0, elements = 0, stride = 0;
    unsigned long long mask = 0;
  };

  ~WaveModel() override { wave64_wave_delete(wave); }

  void load_program(const std::string& text) {
    const std::vector<u32> words = assemble(isa::target::gfx90a, text);
    const temporary_directory directory;
    write_file(directory / "code", {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
    ASSERT_EQ(wave64_wave_load_code(wave, 0x100, (directory / "code").c_str()), 0);
    ASSERT_EQ(wave64_wave_set_pc(wave, 0x100), 0);
  }

  void set_register(int number, unsigned value, int lane = 0) {
    ASSERT_EQ(wave64_wave_set_register(wave, number, lane, value), 0);
  }

  unsigned get_register(int number, int lane = 0) {
    unsigned value = 0;
    EXPECT_EQ(wave64_wave_get_register(wave, number, lane, &value), 0);
    return value;
  }

  /// Returns the registers that it wrote.
  std::vector<int> step_wave(int expected_status = WAVE64_STEP_DONE) {
    EXPECT_EQ(wave64_wave_step(wave), expected_status) << wave64_wave_get_text(wave);
    std::vector<int> numbers;
    for (int index = 0; wave64_wave_get_written_register(wave, index) >= 0; ++index)
      numbers.push_back(wave64_wave_get_written_register(wave, index));
    return numbers;
  }

  std::optional<request_header> get_request() {
    request_header header;
    const int status = wave64_wave_get_request(wave, &header.command, &header.space, &header.op, &header.bytes,
                                               &header.elements, &header.stride, &header.mask);
    return status == 0 ? std::optional(header) : std::nullopt;
  }

  unsigned long long get_address(int lane) {
    unsigned long long address = 0;
    EXPECT_EQ(wave64_wave_get_address(wave, lane, &address), 0);
    return address;
  }

  void* wave = wave64_wave_new("gfx90a");
};

constexpr int v0 = WAVE64_VGPR0;

TEST_F(WaveModel, ListsWhatEachInstructionWroteEvenIfTheValueIsTheSame) {
  load_program(R"(v_add_co_u32 v1, vcc, s4, v0
    v_mov_b32 v2, 0
    s_and_saveexec_b64 s[0:1], vcc
    v_accvgpr_write_b32 a3, v1
    s_cbranch_execnz 1
    s_nop 0
    s_endpgm)");
  set_register(4, 2);
  set_register(v0, 0xffffffff, 33);
  EXPECT_THAT(step_wave(), ElementsAre(WAVE64_VCC, WAVE64_VCC + 1, v0 + 1));
  EXPECT_STREQ(wave64_wave_get_text(wave), "v_add_co_u32_e32 v1, vcc, s4, v0");
  EXPECT_EQ(get_register(v0 + 1, 33), 1);
  EXPECT_EQ(get_request().has_value(), false);
  EXPECT_THAT(step_wave(), ElementsAre(v0 + 2));
  EXPECT_THAT(step_wave(), ElementsAre(0, 1, WAVE64_EXEC, WAVE64_EXEC + 1, WAVE64_SCC));
  EXPECT_EQ(get_register(WAVE64_EXEC + 1), 2);
  EXPECT_THAT(step_wave(), ElementsAre(WAVE64_ACCVGPR0 + 3));
  EXPECT_EQ(get_register(WAVE64_ACCVGPR0 + 3, 33), 1);
  EXPECT_THAT(step_wave(), ElementsAre());
  step_wave(WAVE64_STEP_ENDED);
}

TEST_F(WaveModel, ALoadWaitsForItsDataAndAStoreShowsItsData) {
  load_program(R"(s_load_dwordx2 s[2:3], s[0:1], 8
    global_load_sbyte v1, v0, s[2:3] offset:4
    ds_write_b32 v0, v1 offset:12
    global_atomic_add v2, v0, v1, s[2:3] glc)");
  set_register(0, 0x1000);
  set_register(WAVE64_EXEC, 1 << 5);
  set_register(WAVE64_EXEC + 1, 0);
  set_register(v0, 40, 5);
  EXPECT_THAT(step_wave(WAVE64_STEP_NEEDS_DATA), ElementsAre());
  EXPECT_THAT(*get_request(), testing::FieldsAre(WAVE64_LOAD, WAVE64_SCALAR, testing::_, 8, 1, 0, 1));
  EXPECT_EQ(get_address(0), 0x1008);
  wave64_wave_set_read_data(wave, 0, 1, 7);
  EXPECT_THAT(step_wave(), ElementsAre(2, 3));

  step_wave(WAVE64_STEP_NEEDS_DATA);
  EXPECT_THAT(*get_request(), testing::FieldsAre(WAVE64_LOAD, WAVE64_GLOBAL, testing::_, 1, 1, 0, 1 << 5));
  EXPECT_EQ(get_address(5), 0x70000002c);
  wave64_wave_set_read_data(wave, 5, 0, 0x80);
  EXPECT_THAT(step_wave(), ElementsAre(v0 + 1));

  EXPECT_THAT(step_wave(), ElementsAre());
  EXPECT_THAT(*get_request(), testing::FieldsAre(WAVE64_STORE, WAVE64_GROUP, testing::_, 4, 1, 0, 1 << 5));
  EXPECT_EQ(get_address(5), 52);
  unsigned stored = 0;
  EXPECT_EQ(wave64_wave_get_write_data(wave, 5, 0, &stored), 0);
  EXPECT_EQ(stored, 0xffffff80);

  step_wave(WAVE64_STEP_NEEDS_DATA);
  EXPECT_THAT(*get_request(), testing::FieldsAre(WAVE64_ATOMIC, WAVE64_GLOBAL, 2, 4, 1, 0, 1 << 5));
  wave64_wave_set_read_data(wave, 5, 0, 99);
  step_wave();
  EXPECT_EQ(get_register(v0 + 2, 5), 99);
}

TEST_F(WaveModel, FollowsANewModeAndNewCode) {
  load_program("v_add_f32 v1, v0, v0");
  set_register(v0, 1);
  step_wave();
  EXPECT_EQ(get_register(v0 + 1), 2);
  set_register(WAVE64_MODE, 0);
  wave64_wave_set_pc(wave, 0x100);
  step_wave();
  EXPECT_EQ(get_register(v0 + 1), 0);
  load_program("v_mov_b32 v1, 0x12345");
  step_wave();
  EXPECT_EQ(get_register(v0 + 1), 0x12345);
}

TEST_F(WaveModel, RejectsWhatItCannotDo) {
  EXPECT_EQ(wave64_wave_new("gfx1100"), nullptr);
  step_wave(WAVE64_STEP_ILLEGAL);
  load_program("buffer_load_dword off, s[0:3], 0 lds");
  step_wave(WAVE64_STEP_UNSUPPORTED);
  EXPECT_EQ(wave64_wave_set_register(wave, 128, 0, 0), 1);
  EXPECT_EQ(wave64_wave_set_register(wave, 0, 1, 0), 1);
  EXPECT_EQ(wave64_wave_set_register(wave, v0, 64, 0), 1);
  EXPECT_EQ(wave64_wave_set_register(wave, -1, 0, 0), 1);
  EXPECT_EQ(wave64_wave_set_read_data(wave, 0, 0, 0), 1);
  EXPECT_EQ(wave64_wave_write_code(wave, 2, 0), 1);
  EXPECT_EQ(wave64_wave_load_code(wave, 0, "/absent"), 1);
  EXPECT_EQ(wave64_wave_step(nullptr), WAVE64_STEP_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace wave64::test
