// Which code runs on which GPU: names, features, generic targets, bundles, and HIP executables.
#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class CodeSelection : public job_fixture {
protected:
  /// A kernel that stores `value` through its argument.
  static std::string create_store_kernel(std::string_view target_id, int value) {
    std::string source = make_assembly_kernel(fmt::format(
        "s_load_dwordx2 s[2:3], s[0:1], 0\nv_mov_b32 v1, {}\ns_waitcnt 0\nglobal_store_dword v0, v1, s[2:3]\ns_endpgm",
        value));
    if (target_id.starts_with("gfx90a") || target_id.starts_with("gfx942")) {
      source.insert(source.find(".end_amdhsa_kernel"), ".amdhsa_accum_offset 8\n");
    }
    return fmt::format(".amdgcn_target \"amdgcn-amd-amdhsa--{}\"\n{}", target_id, source);
  }

  /// The entry with index i stores i + 1.
  void write_bundle(const std::string& name, const std::vector<std::string>& target_ids) const {
    std::string targets = "--targets=host-x86_64-unknown-linux-gnu";
    std::vector<std::string> command{"clang-offload-bundler-19", "--type=o", "--output=" + name, "--input=/dev/null"};
    for (int value = 1; const std::string& id : target_ids) {
      write("entry.s", create_store_kernel(id, value++));
      write(id, compile(directory / "entry.s", std::nullopt));
      targets += ",hipv4-amdgcn-amd-amdhsa--" + id;
      command.push_back("--input=" + id);
    }
    command.push_back(targets);
    run_tool(command);
  }

  /// The stored value, or the error message.
  std::string run_code(std::string_view code, std::vector<std::string> options = {}) const {
    const process_result result =
        run(fmt::format(R"({{"code": "{}", "buffers": {{"out": {{"type": "u32", "count": 1, "print": true}}}},
                            "dispatches": [{{"kernel": "k", "grid": [1], "workgroup": [1], "args": ["out"]}}]}})",
                        code),
            std::move(options));
    return result.status == 0 ? result.output.substr(result.output.find('[') + 1, 1) : result.errors;
  }
};

TEST_F(CodeSelection, SelectsABundleEntryByItsFeatures) {
  write_bundle("bundle", {"gfx90a:sramecc+:xnack+", "gfx90a:sramecc-:xnack-", "gfx90a:sramecc+:xnack-",
                          "gfx906:sramecc+", "gfx906:sramecc-", "gfx9-generic", "gfx908:xnack+"});
  write("no_ecc.json", R"({"sram_ecc": false})");
  EXPECT_EQ(run_code("bundle"), "3");
  EXPECT_EQ(run_code("bundle", {"--config", "no_ecc.json"}), "2");
  for (const auto& [gpu, expected] :
       {std::pair("MI210", "3"), std::pair("GFX90A", "3"), std::pair("gfx90a:xnack-", "3"),
        std::pair("mi210:XNACK-:sramecc-", "2"), std::pair("amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-", "4"),
        std::pair("gfx906", "5"), std::pair("gfx900", "6"), std::pair("gfx908", "7")}) {
    EXPECT_EQ(run_code("bundle", {"--gpu", gpu}), expected) << gpu;
  }
  EXPECT_THAT(run_code("bundle", {"--gpu", "gfx908:xnack-"}), HasSubstr("no code for gfx908:xnack-; it has gfx9-gen"));
  EXPECT_THAT(run_cli({"info", "bundle", "--gpu", "GFX90A:xnack+"}).output,
              testing::StartsWith("gfx90a:sramecc+:xnack+,"));
}

TEST_F(CodeSelection, CompilesSourceForTheFeaturesOfTheGpu) {
  write("k.cl", "kernel void k() {}");
  EXPECT_THAT(run_cli({"info", "k.cl", "--gpu", "MI210:xnack-:sramecc-"}).output,
              testing::StartsWith("gfx90a:sramecc-:xnack-,"));
}

TEST_F(CodeSelection, RunsGenericCodeOnTheTargetsThatItCovers) {
  write("k.s", create_store_kernel("gfx9-generic", 7));
  EXPECT_EQ(run_code("k.s"), "7");
  EXPECT_EQ(run_code("k.s", {"--gpu", "gfx906"}), "7");
  write("generic", compile(directory / "k.s", std::nullopt));
  EXPECT_THAT(run_cli({"info", "generic"}).output, testing::StartsWith("gfx9-generic, code object v6"));
  EXPECT_THAT(run_code("generic", {"--gpu", "gfx908"}), HasSubstr("is for gfx9-generic, and the GPU is gfx908"));

  // Clang 19 has no gfx9-4-generic, whose EF_AMDGPU_MACH is 0x5f.
  write("k.s", create_store_kernel("gfx942", 8));
  write("generic", compile(directory / "k.s", std::nullopt, {"-mcode-object-version=6"}).replace(48, 1, "\x5f"));
  EXPECT_EQ(run_code("generic"), "8");
  EXPECT_THAT(run_code("generic", {"--gpu", "mi210"}), HasSubstr("is for gfx9-4-generic, and the GPU is gfx90a"));
}

TEST_F(CodeSelection, DecompressesBundlesOfEveryVersionAndMethod) {
  write_bundle("bundle", {"gfx906", "gfx900"});
  run_tool({"clang-offload-bundler-19", "--type=o", "--compress", "--output=zstd2", "--input=/dev/null",
            "--input=gfx906", "--input=gfx900",
            "--targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx906,hipv4-amdgcn-amd-amdhsa--gfx900"});
  // Clang 19 writes only version 2 with zstd. The other headers follow ClangOffloadBundler.rst.
  run_tool({"/usr/bin/python3", "-c", R"(
import struct, zlib
plain, from_clang = open('bundle', 'rb').read(), open('zstd2', 'rb').read()
assert from_clang[:8] == b'CCOB\2\0\1\0'
for method, (name, data) in enumerate([('zlib', zlib.compress(plain)), ('zstd', from_clang[24:])]):
  for version, sizes in [(1, struct.pack('<I', len(plain))), (2, struct.pack('<II', 24 + len(data), len(plain))),
                         (3, struct.pack('<QQ', 32 + len(data), len(plain)))]:
    open(name + str(version), 'wb').write(b'CCOB' + struct.pack('<HH', version, method) + sizes + from_clang[16:24] + data)
assert open('zstd2', 'rb').read() == from_clang
)"});
  for (const char* name : {"zlib1", "zlib2", "zlib3", "zstd1", "zstd2", "zstd3"}) {
    SCOPED_TRACE(name);
    EXPECT_EQ(run_code(name, {"--gpu", "gfx900"}), "2");
    const std::string bytes = read(name);
    write("concatenated", std::string(bytes).append(3, '\0').append(bytes));
    EXPECT_THAT(run_cli({"info", "concatenated"}).output, HasSubstr("Code object 1: gfx906"));
    write("damaged", bytes.substr(0, bytes.size() - 9));
    EXPECT_THAT(run_code("damaged"), HasSubstr("truncated"));
  }
  const std::vector<std::pair<std::size_t, std::string>> damaged_fields{
      {4, "version 9"}, {6, "method 9"}, {18, "does not expand to"}, {20, "limit of 4 GiB"}, {32, "data is damaged"}};
  for (const char* name : {"zlib3", "zstd3"}) {
    for (const auto& [offset, message] : damaged_fields) {
      write("damaged", read(name).replace(offset, 1, "\x09"));
      EXPECT_THAT(run_code("damaged"), HasSubstr(message)) << name;
    }
  }
}

TEST_F(CodeSelection, FindsKernelsInEveryTranslationUnitOfAHipLibrary) {
  for (const int unit : {0, 1}) {
    write(fmt::format("{}.hip", unit), fmt::format(R"(
      struct dim3 {{ unsigned x, y, z; }};
      extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
      #define KERNEL __attribute__((global, used)) void
      KERNEL append{0}(int* out) {{ *out = *out * 10 + {0} + 1; }}
      template <int digit> KERNEL append(int* out) {{ *out = *out * 10 + digit; }}
      template KERNEL append<9>(int*);
      namespace inner {{ static KERNEL local(int* out) {{ *out = *out * 10 + {0} + 5; }} }})",
                                                   unit));
    run_tool({"clang-19", "-nogpulib", "-nogpuinc", "-fhip-new-launch-api", "--offload-arch=gfx1030",
              "--offload-arch=gfx908", "--offload-arch=gfx90a", "-O1", "-fPIC", "-c", fmt::format("{}.hip", unit),
              unit == 0 ? "--offload-compress" : "--no-offload-compress"});
  }
  run_tool({"clang-19", "-shared", "0.o", "1.o", "-o", "library.so"});
  const auto run_library = [&](std::string_view selection) {
    const std::string_view launch = R"("grid": [1], "workgroup": [1], "args": ["out"])";
    return run(
        fmt::format(R"({{"code": "library.so", "buffers": {{"out": {{"type": "i32", "count": 1, "expect": [2196]}}}},
      "dispatches": [{{"kernel": "append1", {0}}}, {{"kernel": "append0", {0}}}, {{"kernel": "append<9>", {0}}},
                     {{"kernel": "inner::local", {0}{1}}}]}})",
                    launch, selection),
        {"--gpu", "gfx90a"});
  };
  const process_result result = run_library(R"(, "code_object": 1)");
  EXPECT_STATUS(result, 0);
  EXPECT_THAT(run_library("").errors, HasSubstr(R"("inner::local" is defined in code objects 0, 1)"));
  EXPECT_THAT(run_library(R"(, "code_object": 2)").errors, HasSubstr("code_object is 2; expected 0 to 1"));
  for (const char* subcommand : {"disasm", "info"}) {
    EXPECT_THAT(run_cli({subcommand, "library.so"}).output,
                AllOf(HasSubstr("Code object 1: gfx908"), HasSubstr("_Z7append0Pi"), HasSubstr("_Z7append1Pi")));
  }
}

}  // namespace
}  // namespace wave64::test
