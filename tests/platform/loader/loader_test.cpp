#include <cstring>
#include <elf.h>
#include <random>
#include <regex>

#include <gmock/gmock.h>

#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/loader/kernel_arguments.h>
#include <wave64/platform/loader/listing.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/platform/os/process.h>
#include <wave64/platform/os/text.h>

namespace wave64::test {
namespace {

class Loader : public testing::Test {
protected:
  std::string compile_source(const std::string& name, std::string_view source, isa::target target = default_target,
                             const std::vector<std::string>& options = {}) const {
    write_file(directory / name, source);
    return compile(directory / name, target, options);
  }

  temporary_directory directory;
};

TEST_F(Loader, ReadsEveryTargetAndBothCodeObjectVersions) {
  for (const isa::target target : isa::all_targets) {
    for (const unsigned version : {4U, 5U}) {
      const elf_file file(
          compile_source("k.s", "s_endpgm", target, {fmt::format("-mcode-object-version={}", version)}));
      EXPECT_EQ(file.target, target);
      EXPECT_EQ(file.version, version);
    }
  }
  const elf_file file(compile_source("k.s", "s_endpgm", isa::target::gfx90a, {"-mcpu=gfx90a:sramecc-:xnack+"}));
  EXPECT_EQ(file.id.to_string(), "gfx90a:sramecc-:xnack+");
}

TEST_F(Loader, NamesEachProcessorAsLlvmReadobjDoes) {
  std::string bytes = compile_source("k.s", "s_endpgm");
  std::vector<std::string> command{"llvm-readobj-19", "--file-header"};
  for (u32 number = 0x20; number < 0x60; ++number) {
    bytes[offsetof(Elf64_Ehdr, e_flags)] = static_cast<char>(number);
    write_file(command.emplace_back(directory / std::to_string(number)), bytes);
  }
  const std::string headers = run_program(command).output;
  const std::regex flag(R"(EF_AMDGPU_MACH_AMDGCN_(\w+) \(0x(\w+)\))");
  int name_count = 0;
  for (std::sregex_iterator match(headers.begin(), headers.end(), flag); match != std::sregex_iterator(); ++match) {
    std::string expected = to_lower_case(match->str(1));
    std::ranges::replace(expected, '_', '-');
    EXPECT_EQ(get_processor_name(static_cast<u32>(std::stoul(match->str(2), nullptr, 16))), expected);
    ++name_count;
  }
  EXPECT_GE(name_count, 50);
}

TEST_F(Loader, ResolvesRelocationsAndLeavesBssZero) {
  const code_object code{elf_file(compile_source("k.s", R"(
    .data
    .globl table, exported
    table: .quad private + 1, exported + 2
    private: .quad 0
    exported: .quad 0
    .bss
    .zero 5000)"))};
  constexpr u64 base = 0x1234'5678'9000;
  std::vector<std::byte> image(code.image_size());
  code.load(image, base);
  const u64 table = std::ranges::find(code.elf().symbols, "table", &elf_symbol::name)->address;
  std::array<u64, 2> pointers{};
  std::memcpy(pointers.data(), &image[table], sizeof pointers);
  EXPECT_THAT(pointers, testing::ElementsAre(base + table + 16 + 1, base + table + 24 + 2));
  EXPECT_GE(code.image_size(), table + 32 + 5000);
}

TEST_F(Loader, NamesAnUndefinedSymbol) {
  const elf_file file(compile_source("k.s", ".data\n.weak elsewhere\n.quad elsewhere"));
  EXPECT_THAT([&] { code_object{file}; }, testing::ThrowsMessage<input_error>(testing::HasSubstr("\"elsewhere\"")));
}

TEST_F(Loader, FindsAHipKernelInABundleByItsSourceName) {
  write_file(directory / "k.hip", "__attribute__((global)) void scale(float* x, int n) { x[n] *= 2; }");
  const process_result clang = run_program({"clang-19", "--cuda-device-only", "-nogpulib", "-nogpuinc",
                                            "--offload-arch=gfx1030", "--offload-arch=gfx906", "--offload-arch=gfx90a",
                                            "-O1", directory / "k.hip", "-o", directory / "bundle"});
  ASSERT_EQ(clang.status, 0) << clang.errors;
  EXPECT_EQ(read_code(directory / "bundle", std::nullopt).target, isa::target::gfx906);
  const code_object code(read_code(directory / "bundle", isa::target::gfx90a));
  EXPECT_EQ(code.target(), isa::target::gfx90a);
  EXPECT_EQ(find_kernel({&code, 1}, "scale").definition->name, "_Z5scalePfi");
  EXPECT_THAT([&] { read_code(directory / "bundle", isa::target::gfx803); },
              testing::ThrowsMessage<input_error>(testing::HasSubstr("no code for gfx803; it has gfx1030, gfx906")));
}

/// Adds `table_count` symbol tables that all have the same file offset, and whose symbols all share `name`.
std::string append_symbol_tables(std::string bytes, std::size_t table_count, std::size_t symbol_count,
                                 const std::string& name) {
  const auto append = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
  Elf64_Ehdr header;
  std::memcpy(&header, bytes.data(), sizeof header);
  const std::string old_sections = bytes.substr(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  Elf64_Shdr strings{};
  strings.sh_type = SHT_STRTAB;
  strings.sh_offset = bytes.size();
  strings.sh_size = name.size();
  bytes += name;
  Elf64_Shdr table{};
  table.sh_type = SHT_SYMTAB;
  table.sh_offset = bytes.size();
  table.sh_size = symbol_count * sizeof(Elf64_Sym);
  table.sh_link = header.e_shnum;
  bytes.append(table.sh_size, '\0');
  header.e_shoff = bytes.size();
  header.e_shnum = static_cast<u16>(header.e_shnum + 1 + table_count);
  bytes += old_sections;
  append(strings);
  for (std::size_t n = 0; n < table_count; ++n) append(table);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

TEST_F(Loader, RejectsOverlappingSectionsAndOversizedNames) {
  const std::string valid_object = compile_source("k.s", "s_endpgm");
  const std::string long_name(1 << 20, 'x');
  const auto throws_input_error = [](const char* text) {
    return testing::ThrowsMessage<input_error>(testing::HasSubstr(text));
  };
  EXPECT_NO_THROW(elf_file{append_symbol_tables(valid_object, 1, 1023, long_name)});
  EXPECT_THAT([&] { elf_file{append_symbol_tables(valid_object, 1, 1025, long_name)}; },
              throws_input_error("names are over the limit of 1 GiB"));
  EXPECT_THAT([&] { elf_file{append_symbol_tables(valid_object, 60'000, 100'000, "longname")}; },
              throws_input_error("sections overlap"));
}

/// Processes `bytes` as the programs do before a kernel starts.
bool is_accepted(const std::string& bytes, std::FILE* sink) try {
  const elf_file file(bytes);
  print_listing(sink, file);
  const code_object code(file);
  if (code.image_size() < (1 << 20)) {
    std::vector<std::byte> image(code.image_size());
    code.load(image, 0x10000);
  }
  for (const kernel& entry : code.kernels()) pack_launch(entry, {}, {pointer_argument{}, lds_argument{4}});
  return true;
} catch (const input_error&) {
  return false;
}

TEST_F(Loader, LoadsAnEmptyImageWithANoOpRelocation) {
  std::string bytes = compile_source("k.s", ".data\nself: .quad self");
  const elf_file original(bytes);
  const u64 self = std::ranges::find(original.symbols, "self", &elf_symbol::name)->address;
  const Elf64_Rela relocation{self, ELF64_R_INFO(0, 13), static_cast<i64>(self)};
  const std::size_t offset =
      bytes.find(std::string_view(reinterpret_cast<const char*>(&relocation), sizeof relocation));
  bytes.replace(offset, sizeof relocation, sizeof relocation, '\0');
  bytes[offsetof(Elf64_Ehdr, e_phnum)] = 0;
  const code_object code{elf_file(bytes)};
  EXPECT_EQ(code.image_size(), 0U);
  EXPECT_NO_THROW(code.load({}, 0x1000));
}

TEST_F(Loader, ThrowsOnlyInputErrorForCorruptFiles) {
  const std::string valid_object =
      compile_source("k.cl",
                     "global int a; global int *volatile global p = &a;"
                     "kernel void k(global int *x, local int *l) { x[get_global_id(0)] = *p + *l; }",
                     default_target, {"-cl-std=CL2.0"});
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> sink(std::fopen("/dev/null", "w"), std::fclose);
  ASSERT_TRUE(is_accepted(valid_object, sink.get()));
  for (std::size_t size = 0; size < valid_object.size(); size += 7)
    EXPECT_FALSE(is_accepted(valid_object.substr(0, size), sink.get()));

  constexpr int trial_count = 4000;
  std::mt19937 random(64);
  int accepted_count = 0;
  for (int trial = 0; trial < trial_count; ++trial) {
    std::string bytes = valid_object;
    for (int mutation = 0; mutation <= trial % 8; ++mutation) {
      const auto run_length = 1 + random() % 8;
      bytes.replace(random() % (bytes.size() - run_length), run_length, run_length,
                    static_cast<char>(trial % 2 == 0 ? random() : 0xff));
    }
    accepted_count += is_accepted(bytes, sink.get()) ? 1 : 0;
  }
  EXPECT_GT(accepted_count, 0);
  EXPECT_LT(accepted_count, trial_count);
}

}  // namespace
}  // namespace wave64::test
