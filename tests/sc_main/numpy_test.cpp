// NumPy writes the inputs and checks the outputs.
#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class NumpyFiles : public job_fixture {
protected:
  void SetUp() override {
    write("k.s", make_assembly_kernel("s_endpgm"));
    write("k.hsaco", compile(directory / "k.s", std::nullopt));
  }

  void run_python(const std::string& script) const {
    run_tool({"/usr/bin/python3", "-c", "import json, numpy as np\n" + script});
  }

  process_result run_buffer(std::string_view keys) const {
    return run(fmt::format(R"({{"code": "k.hsaco", "buffers": {{"x": {{{}}}}}, "dispatches": []}})", keys));
  }

  void expect_rejection(std::string_view keys, const std::string& message) const {
    const process_result result = run_buffer(keys);
    EXPECT_STATUS(result, 2) << keys;
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
};

TEST_F(NumpyFiles, AreReadComparedAndSavedInEveryTypeVersionByteOrderAndLayout) {
  run_python(R"(
random, buffers = np.random.default_rng(64), {}
for type in 'u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64'.split():
  for shape in (), (0,), (5,), (3, 0), (2, 3, 1, 4), (130, 131):
    for byte_order, layout in '<C', '>C', '<F', '>F':
      dtype = np.dtype(byte_order + type[0] + str(int(type[1:]) // 8))
      array = np.array(random.integers(0, 128, shape), dtype, order=layout)
      name = str(len(buffers))
      with open(name + '.NPY', 'wb') as file: np.lib.format.write_array(file, array, (len(buffers) % 3 + 1, 0))
      array.astype(dtype.newbyteorder('<')).tofile(name + '.bin')
      buffers[name] = {'type': type, 'file': name + '.NPY', 'expect': name + '.bin', 'save': name + 'a.npy'}
      buffers[name + 'b'] = {'type': type, 'file': name + '.bin', 'expect': name + '.NPY', 'save': name + 'b.Npy'}
buffers['flat'] = {'type': 'i16', 'values': [1, -2], 'save': 'flat.npy'}
json.dump({'code': 'k.hsaco', 'buffers': buffers, 'dispatches': []}, open('job.json', 'w'))
)");
  const process_result result = run_cli({"run", "job.json"});
  ASSERT_EQ(result.status, 0) << result.errors;
  run_python(R"(
for name in map(str, range(0, 2 * 11 * 6 * 4, 2)):
  expected = np.load(name + '.NPY')
  for actual in np.load(name + 'a.npy'), np.load(name + 'b.Npy'):
    assert np.array_equal(actual, expected) and actual.dtype == expected.dtype.newbyteorder('<'), name
assert np.load('flat.npy').tolist() == [1, -2]
)");
}

TEST_F(NumpyFiles, AreRejectedIfTheirTypeOrSizeIsWrong) {
  run_python(R"(
for name, dtype in {'good': 'f4', 'double': 'f8', 'int': 'i4', 'complex': 'c8', 'record': 'f4,f4', 'object': 'O'}.items():
  np.save(name, np.zeros(4, dtype))
)");
  expect_rejection(R"("type": "f32", "file": "double.npy")", "are f64 (dtype f8); expected the buffer's type f32");
  expect_rejection(R"("type": "f32", "count": 4, "expect": "int.npy")", "expect: int.npy: its elements are i32");
  expect_rejection(R"("type": "f64", "file": "complex.npy")", "unsupported type (dtype c8)");
  expect_rejection(R"("type": "f32", "file": "record.npy")", "structured dtype");
  expect_rejection(R"("type": "u64", "file": "object.npy")", "(dtype O)");
  expect_rejection(R"("type": "f32", "count": 5, "file": "good.npy")",
                   "it has 4 elements; expected the buffer's count of 5");

  const std::string good = read("good.npy");
  const auto replace_text = [&](std::string_view old_text, std::string_view new_text) {
    return std::string(good).replace(good.find(old_text), new_text.size(), new_text);
  };
  const std::vector<std::pair<std::string, std::string>> damaged_files{
      {"", "is not a NumPy file"},
      {good.substr(0, 7), "header is truncated"},
      {good.substr(0, 40), "header is truncated"},
      {good.substr(0, good.size() - 4), "is truncated: its data has 12 bytes; expected 16"},
      {good + good, "has trailing data"},
      {replace_text("\1", "\4"), "format version 4.0"},
      {replace_text("(4,)", "(-4)"), "invalid dimension"},
      {replace_text("(4,)", "(4, 4611686018427387904)}"), "overflows"},
      {replace_text("shape", "shope"), "unexpected key 'shope'"},
      {replace_text("False", "Maybe"), "malformed"}};
  for (const auto& [bytes, message] : damaged_files) {
    write("damaged.npy", bytes);
    expect_rejection(R"("type": "f32", "file": "damaged.npy")", message);
  }

  write("renamed.bin", good);
  EXPECT_EQ(run_buffer(R"("type": "f32", "file": "renamed.bin", "print": true)").output, "x = [0, 0, 0, 0]\n");
}

TEST_F(NumpyFiles, AreTheOnlyFormatWithAHeaderOrText) {
  for (const std::string name : {"x.csv", "x.TXT", "x.tsv", "x.npz", "x.npy.gz"}) {
    write(name, "1,2\n");
    for (const char* key : {"file", "expect", "save"}) {
      expect_rejection(fmt::format(R"("type": "u8", "count": 4, "{}": "{}")", key, name), "files are not supported");
    }
    EXPECT_EQ(read(name), "1,2\n");
  }
}

}  // namespace
}  // namespace wave64::test
