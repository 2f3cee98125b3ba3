#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

constexpr std::string_view valid_kernels = R"(
  kernel void fill(global uint *out, uint value, local uint *spare) { out[get_global_id(0)] = value; }
  kernel __attribute__((reqd_work_group_size(8, 1, 1))) void eight() {}
)";

constexpr std::string_view valid_job = R"({"code": "k.hsaco",
  "buffers": {"out": {"type": "u32", "count": 64, "save": "out.bin"}},
  "dispatches": [{"kernel": "fill", "grid": [64], "workgroup": [64], "args": ["out", {"u32": 7}, {"local": 4}]}]})";

class BadInputJob : public job_fixture {
protected:
  void SetUp() override {
    write("k.cl", valid_kernels);
    write("k.hsaco", compile(directory / "k.cl", std::nullopt));
    write("out.bin", "original");
    write("stats.json", "original");
    write("job.json", valid_job);
  }

  void expect_rejected(const std::string& message, std::vector<std::string> options = {}) const {
    SCOPED_TRACE(message);
    const std::size_t initial_file_count = list_files().size();
    options.insert(options.begin(), {"run", "job.json", "--stats", "stats.json"});
    const process_result result = run_cli(options);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr(message));
    EXPECT_EQ(result.output, "");
    EXPECT_EQ(read("out.bin"), "original");
    EXPECT_EQ(read("stats.json"), "original");
    EXPECT_EQ(list_files().size(), initial_file_count);
  }

  /// Runs `valid_job` with `from` replaced by `to`.
  void expect_edit_rejected(std::string_view from, std::string_view to, const std::string& message) const {
    write("job.json", std::string(valid_job).replace(valid_job.find(from), from.size(), to));
    expect_rejected(message);
  }
};

TEST_F(BadInputJob, UnmodifiedJobSucceeds) {
  const process_result result = run_cli({"run", "job.json"});
  EXPECT_STATUS(result, 0);
  EXPECT_EQ(read("out.bin").size(), 256);
}

TEST_F(BadInputJob, RejectsMalformedJson) {
  expect_edit_rejected("64,", "64,,", "job.json: parse error at line 2, column 50");
  expect_edit_rejected(valid_job, "", "job.json: parse error at line 1");
  expect_edit_rejected(valid_job, "[]", "job.json: expected an object, found an array");
  expect_edit_rejected(valid_job, std::string("\xff\xfe{\0}\0", 6), "UTF-16");
  expect_edit_rejected(valid_job, std::string(1'000'000, '['), "nested deeper than the limit of 32 levels");
  expect_edit_rejected(R"("count": 64)", R"("count": 64, "count": 64)", R"(buffers.out: "count" is given twice)");
  expect_edit_rejected(R"({"u32": 7})", R"({"u32": 7, "u32": 7})",
                       R"(json: dispatches[0].args[1]: "u32" is given twice)");
  expect_edit_rejected(valid_job, std::string((64 << 20) + 1, ' '), "job.json is over the limit of 64 MiB");
}

TEST_F(BadInputJob, RejectsUnknownAndMissingKeys) {
  expect_edit_rejected("buffers", "bufers",
                       R"(job.json: unknown key "bufers"; expected one of code, options, buffers)");
  expect_edit_rejected("save", "Save", R"(buffers.out: unknown key "Save")");
  expect_edit_rejected("workgroup", "block", R"(dispatches[0]: unknown key "block")");
  expect_edit_rejected(R"("grid": [64], )", "", R"(dispatches[0]: "grid" is missing)");
  expect_edit_rejected(R"({"u32": 7})", R"({"uint": 7})", R"(args[1]: unknown key "uint")");
  expect_edit_rejected("save", R"(\u001b[2J)", R"("\x1b[2J")");
}

TEST_F(BadInputJob, RejectsInvalidBuffers) {
  write("five.bin", "12345");
  expect_edit_rejected(R"("u32",)", R"("float",)", R"(buffers.out.type: unknown type "float"; the types are u8, i8)");
  expect_edit_rejected("64,", "-1,", "buffers.out.count: expected an integer from 0");
  expect_edit_rejected("64,", "1e12,", "buffers.out: 4000000000000 bytes are too large");
  expect_edit_rejected(R"("count": 64,)", "", "its size is unknown");
  expect_edit_rejected(R"("count": 64)", R"("file": "absent.bin")",
                       "buffers.out.file: cannot read absent.bin: No such file");
  expect_edit_rejected(R"("count": 64)", R"("file": ".")", ". is not a regular file");
  expect_edit_rejected(R"("count": 64)", R"("file": "five.bin")",
                       "five.bin has 5 bytes, which is not a multiple of the 4 bytes of type u32");
  expect_edit_rejected("64,", R"(64, "expect": "out.bin",)",
                       "buffers.out.expect: it has 2 elements; expected the buffer's count of 64");
  expect_edit_rejected("64,", R"(64, "values": [1], "fill": 2,)", "specify only one of");
  expect_edit_rejected("64,", R"(64, "fill": 10, "step": -1,)", "the last element would be -53");
  expect_edit_rejected("64,", R"(64, "tolerance": 0.1,)", R"(no effect without "expect")");
  expect_edit_rejected("out.bin", "absent/out.bin", "buffers.out.save: cannot write absent/out.bin");
  expect_edit_rejected("}},", R"(}, "twin": {"type": "u8", "count": 1, "save": "./out.bin"}},)",
                       "is saved to the same file");
}

TEST_F(BadInputJob, RejectsInvalidCode) {
  const std::string valid_object = read("k.hsaco");
  const auto patch_byte = [&](std::size_t offset, char byte) {
    return std::string(valid_object).replace(offset, 1, 1, byte);
  };
  const auto expect_code_rejected = [&](const std::string& name, const std::string& bytes, const std::string& message) {
    write(name, bytes);
    expect_edit_rejected("k.hsaco", name, message);
  };
  expect_edit_rejected("k.hsaco", "absent.cl", "job.json: code: cannot read absent.cl");
  expect_code_rejected("bad", valid_object.substr(0, 20), "bad: the code object is truncated");
  expect_code_rejected("bad", valid_object.substr(0, valid_object.size() - 1), "bad: the code object is truncated");
  expect_code_rejected("bad", read_file("/bin/true"), "bad: not an AMD GPU code object");
  expect_code_rejected("bad", patch_byte(48, 0x36), "the code object is for gfx1030, which is not modelled");
  expect_code_rejected("bad", patch_byte(48, 0x7f), "an unknown processor (EF_AMDGPU_MACH 0x7f)");
  expect_code_rejected("bad", patch_byte(8, 1), "code object v3 is not supported");
  expect_code_rejected("bad", compile(directory / "k.cl", std::nullopt, {"-c"}), "not linked");
  expect_code_rejected("bad", "CCOB", "bad: the offload bundle is truncated");
  expect_code_rejected("bad", "text", "bad is not a code object, OpenCL C (.cl) or assembly (.s)");
  expect_code_rejected("bad.cl", "kernel void k() {\n  nonsense;\n}",
                       "bad.cl:2:3: error: use of undeclared identifier");
  expect_code_rejected("bad.s", "v_nonsense v0", "bad.s:1:1: error: invalid instruction");
  expect_edit_rejected(R"("buffers")", R"("options": ["-fplugin=x.so"], "buffers")",
                       R"("-fplugin=x.so" is not allowed)");
}

TEST_F(BadInputJob, RejectsInvalidDispatches) {
  expect_edit_rejected("fill", "full", R"(dispatches[0]: there is no kernel "full"; the kernels are eight, fill)");
  expect_edit_rejected(R"(, {"local": 4})", "", "fill takes 3 arguments (uint*, uint, uint*), and 2 were given");
  expect_edit_rejected(R"({"u32": 7})", R"({"u64": 7})",
                       "argument 1 of fill (uint): its size is 4 bytes, and 8 were given");
  expect_edit_rejected(R"({"u32": 7})", R"("out")", "it is a value of 4 bytes, not a pointer");
  expect_edit_rejected(R"({"u32": 7})", R"({"u32": 4294967296})",
                       "args[1].u32: expected an integer from 0 to 4294967295");
  expect_edit_rejected(R"({"u32": 7})", R"({"f32": 1e39})", "is too large for f32");
  expect_edit_rejected(R"({"u32": 7})", R"({"hex": "0g000000"})", R"("0g" is not a hexadecimal byte)");
  expect_edit_rejected(R"({"u32": 7})", "7", "args[1]: expected a buffer's name, null, or an object");
  expect_edit_rejected(R"(["out",)", R"(["in",)", R"(there is no buffer "in"; the buffers are out)");
  expect_edit_rejected(R"({"local": 4})", "null", "it points to LDS");
  expect_edit_rejected(R"({"local": 4})", R"({"local": 65537})", "it needs 65537 bytes, and a compute unit has 65536");
  expect_edit_rejected(R"("workgroup": [64])", R"("workgroup": [512])",
                       "too large: the limit is 256 work-items for kernel fill");
  expect_edit_rejected(R"("workgroup": [64])", R"("workgroup": [8, 8])",
                       "it has 2 dimensions; expected 1, as in the grid");
  expect_edit_rejected(R"("grid": [64])", R"("grid": [0])",
                       "grid[0]: expected an integer from 1 to 4294967295, found 0");
  expect_edit_rejected("]}]}", R"(]}, {"kernel": "eight", "grid": [4], "workgroup": [4]}]})",
                       "eight requires a work-group of 8 x 1");
}

TEST_F(BadInputJob, RejectsDescriptorsOverTheLimits) {
  write("job.json", R"({"code": "k.s", "dispatches": [{"kernel": "k", "grid": [64], "workgroup": [64]}]})");
  const auto expect_directive_rejected = [&](const std::string& directive, const std::string& message) {
    std::string source = make_assembly_kernel("s_endpgm");
    write("k.s", source.insert(source.find(".end_amdhsa_kernel"), directive + "\n"));
    expect_rejected(message);
  };
  std::string unaligned = make_assembly_kernel("s_endpgm");
  write("k.s", unaligned.insert(unaligned.find("k:"), "s_nop 0\n"));
  expect_rejected("expected it to be aligned to 256 bytes");
  expect_directive_rejected(".amdhsa_kernarg_size 1048577", "the arguments are over the limit of 1048576 bytes");
  expect_directive_rejected(".amdhsa_private_segment_fixed_size 131057", "more scratch memory");
  expect_directive_rejected(".amdhsa_group_segment_fixed_size 65537", "it needs 65537 bytes");
}

TEST_F(BadInputJob, RejectsInvalidOptions) {
  write("typo.json", R"({"compute_unit": 4})");
  write("zero.json", R"({"compute_units": 0})");
  expect_rejected(R"(unknown GPU "gfx1030"; the GPUs are gfx701)", {"--gpu", "gfx1030"});
  write("no_ecc.json", R"({"sram_ecc": false})");
  expect_rejected("xnack+ is not modelled", {"--gpu", "gfx900:xnack+"});
  expect_rejected("gfx900 has no feature sramecc", {"--gpu", "vega64:sramecc+"});
  expect_rejected("false conflicts with --gpu gfx906:sramecc+",
                  {"--gpu", "gfx906:sramecc+", "--config", "no_ecc.json"});
  for (const char* name : {"gfx900:", "gfx900:xnack", "gfx900:xnack-:xnack-", "gfx900:tgsplit+"}) {
    expect_rejected("has invalid features", {"--gpu", name});
  }
  expect_rejected("the code is for gfx900, and the GPU is gfx90a", {"--gpu", "mi210"});
  expect_rejected(R"(typo.json: unknown key "compute_unit")", {"--config", "typo.json"});
  expect_rejected("zero.json: compute_units", {"--config", "zero.json"});
  expect_rejected(R"(this host has no "neon")", {"--host-vectors", "neon"});
  expect_rejected("--max-instructions: expected an integer", {"--max-instructions", "-1"});
  expect_rejected("--trace: cannot write .: it is a directory", {"--trace", "."});
  expect_rejected("--trace: ./stats.json is also written by --stats", {"--trace", "./stats.json"});
  expect_rejected("job.json: buffers.out.save: out.bin is also written by --timeline", {"--timeline", "out.bin"});
  expect_rejected("--frobnicate", {"--frobnicate"});
}

}  // namespace
}  // namespace wave64::test
