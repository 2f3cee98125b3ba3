#include <elf.h>
#include <regex>
#include <set>

#include <wave64/models/isa/device_lookup.h>
#include <wave64/platform/os/process.h>
#include <wave64/tests/platform/driver/driver_fixture.h>
#include <wave64/tests/support/driver_loader.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

constexpr const char* kernel_with_relocations = R"(
  global int first = 1, second;
  global int* volatile global pointers[] = {&first, &second};
  kernel void k(global int* out, local int* shared, int n) {
    local int table[100];
    table[n] = *pointers[n] + *shared;
    out[get_global_id(0)] = table[get_local_id(0)];
  })";

std::string compile_with_relocations(unsigned version = 5) {
  return compile_text("k.cl", kernel_with_relocations, {"-cl-std=CL2.0", get_version_option(version)});
}

std::string run_readelf(const std::string& bytes) {
  const temporary_directory directory;
  write_file(directory / "code", bytes);
  return run_program({"llvm-readelf-19", "--all", "--wide", directory / "code"}).output;
}

/// Returns the numbers that the groups of each match capture.
std::vector<std::vector<u64>> match_numbers(const std::string& text, const char* pattern, int base = 16) {
  std::vector<std::vector<u64>> rows;
  const std::regex expression(pattern);
  for (std::sregex_iterator match(text.begin(), text.end(), expression); match != std::sregex_iterator(); ++match) {
    std::vector<u64>& row = rows.emplace_back();
    for (std::size_t group = 1; group < match->size(); ++group)
      row.push_back(std::stoull(match->str(group), nullptr, base));
  }
  return rows;
}

wave64_result open_and_find(const std::string& bytes, const char* name = "k") {
  wave64_code code;
  wave64_kernel kernel;
  const wave64_result result = wave64_code_open(&code, bytes.data(), bytes.size());
  return result != WAVE64_OK ? result : wave64_code_find_kernel(&code, name, &kernel);
}

std::string patch_file(std::string bytes, u64 offset, u64 value, std::size_t size) {
  return bytes.replace(offset, size, reinterpret_cast<const char*>(&value), size);
}

TEST(DriverLoader, BuildsTheImageThatLlvmReadelfDescribes) {
  constexpr u64 base = 0x1234'5678'9000;
  for (const unsigned version : {4U, 5U, 6U}) {
    const std::string bytes = compile_with_relocations(version);
    const std::string listing = run_readelf(bytes);
    std::string expected;
    for (const auto& segment : match_numbers(listing, R"(LOAD +(\w+) (\w+) \w+ (\w+) (\w+))")) {
      expected.resize(segment[1] + segment[3]);
      expected.replace(segment[1], segment[2], bytes, segment[0], segment[2]);
    }
    const auto relocations = match_numbers(listing, R"((\w+) +\w+ R_AMDGPU_(?:ABS64|RELATIVE64) +(\w+))");
    ASSERT_EQ(relocations.size(), 2U);
    for (const auto& relocation : relocations) expected = patch_file(expected, relocation[0], base + relocation[1], 8);

    // The file has an odd address.
    const std::string padded = " " + bytes;
    wave64_code code;
    ASSERT_EQ(wave64_code_open(&code, padded.data() + 1, bytes.size()), WAVE64_OK);
    EXPECT_EQ(code.version, version);
    std::string image(code.image_bytes, '\0');
    wave64_code_write_image(&code, {image.data(), base});
    EXPECT_EQ(image, expected);

    wave64_kernel kernel;
    ASSERT_EQ(wave64_code_find_kernel(&code, "k", &kernel), WAVE64_OK);
    EXPECT_EQ(kernel.descriptor_address, match_numbers(listing, R"(: (\w+) .* k\.kd\n)").at(0).at(0));
    EXPECT_EQ(kernel.entry_address, match_numbers(listing, R"(: (\w+) .* FUNC .* k\n)").at(0).at(0));
    EXPECT_EQ(kernel.kernarg_bytes, match_numbers(listing, R"(kernarg_segment_size: (\d+))", 10).at(0).at(0));
    EXPECT_EQ(kernel.lds_bytes, match_numbers(listing, R"(group_segment_fixed_size: (\d+))", 10).at(0).at(0));
  }
}

TEST(DriverLoader, AppliesEachRelocationType) {
  const std::string bytes = compile_text("k.s", ".data\n.globl target\ntarget: .quad target + 5");
  const std::string listing = run_readelf(bytes);
  const u64 entry = match_numbers(listing, R"(\.rela\.dyn +RELA +\w+ (\w+))").at(0).at(0);
  const u64 target = match_numbers(listing, R"(: (\w+) .* target\n)").at(0).at(0);
  // The types and formulas of LLVM's AMDGPUUsage, "Relocation Records".
  constexpr u64 base = 0x1234'5678'9000;
  const u64 sum = base + target + 5;
  const std::pair<u32, u64> cases[] = {{0, 0},   {1, sum & 0xffffffff}, {2, sum >> 32},
                                       {3, sum}, {6, sum & 0xffffffff}, {13, base + 5}};
  for (const auto& [type, expected] : cases) {
    const std::string patched = patch_file(bytes, entry + offsetof(Elf64_Rela, r_info), type, 4);
    wave64_code code;
    ASSERT_EQ(wave64_code_open(&code, patched.data(), patched.size()), WAVE64_OK);
    std::vector<char> image(code.image_bytes);
    wave64_code_write_image(&code, {image.data(), base});
    u64 actual = 0;
    std::memcpy(&actual, &image[target], sizeof actual);
    EXPECT_EQ(actual, expected) << "type " << type;
  }
}

TEST(DriverLoader, AcceptsOnlyTheTargetsThatRunTheCode) {
  const auto is_compatible = [](const std::string& bytes, isa::target target, bool sram_ecc = false) {
    wave64_code code;
    EXPECT_EQ(wave64_code_open(&code, bytes.data(), bytes.size()), WAVE64_OK);
    const auto number = std::stoul(std::string(isa::to_string(target).substr(3)), nullptr, 16);
    return wave64_code_is_compatible(&code, static_cast<u32>(number), sram_ecc);
  };
  for (const isa::target compiled : isa::all_targets) {
    const std::string bytes = compile_text("k.s", "s_endpgm", {}, compiled);
    for (const isa::target gpu : isa::all_targets) EXPECT_EQ(is_compatible(bytes, gpu), gpu == compiled);
  }
  const std::string generic = compile_text("k.s", "s_endpgm", {"-mcpu=gfx9-generic", get_version_option(6)});
  // clang 19 predates gfx9-4-generic.
  const std::string generic_94 = patch_file(generic, offsetof(Elf64_Ehdr, e_flags), 0x5f, 1);
  for (const isa::target gpu : isa::all_targets) {
    EXPECT_EQ(is_compatible(generic, gpu), isa::get_device(gpu).generic_target_name == "gfx9-generic");
    EXPECT_EQ(is_compatible(generic_94, gpu), isa::get_device(gpu).generic_target_name == "gfx9-4-generic");
  }
  EXPECT_FALSE(is_compatible(compile_text("k.s", "s_endpgm", {"-mcpu=gfx900:xnack+"}), isa::target::gfx900));
  EXPECT_TRUE(is_compatible(compile_text("k.s", "s_endpgm", {"-mcpu=gfx900:xnack-"}), isa::target::gfx900));
}

TEST(DriverLoader, ChecksTheGpuAndTheMemoryBeforeItWrites) {
  driver_fixture fixture(*gpu_named("mi210"));
  const wave64_memory image = fixture.allocate(1 << 16);
  const auto load = [&](const char* target, wave64_memory memory, std::size_t missing_bytes = 0) {
    const std::string bytes = compile_text("k.s", "s_endpgm", {fmt::format("-mcpu={}", target)});
    wave64_code code;
    EXPECT_EQ(wave64_code_open(&code, bytes.data(), bytes.size()), WAVE64_OK);
    return wave64_code_load(&code, &fixture.host.device(), memory, code.image_bytes - missing_bytes);
  };
  EXPECT_EQ(load("gfx900", image), WAVE64_WRONG_TARGET);
  EXPECT_EQ(load("gfx90a:sramecc-", image), WAVE64_WRONG_TARGET);
  EXPECT_EQ(load("gfx90a", image, 1), WAVE64_NO_MEMORY);
  EXPECT_EQ(load("gfx90a", {image.pointer, image.address + 256}), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(get_dwords(image)[0], 0U);
  EXPECT_EQ(load("gfx90a:sramecc+", image), WAVE64_OK);
  EXPECT_EQ(std::memcmp(image.pointer, ELFMAG, SELFMAG), 0);
}

TEST(DriverLoader, GivesEachDefectItsResult) {
  const std::string valid = compile_with_relocations();
  const std::string listing = run_readelf(valid);
  const u64 relocation = match_numbers(listing, R"(\.rela\.dyn +RELA +\w+ (\w+))").at(0).at(0);
  const u64 sections = match_numbers(listing, R"(Start of section headers: +(\d+))", 10).at(0).at(0);
  const auto get_section = [&](const char* pattern) {
    return sections + sizeof(Elf64_Shdr) * match_numbers(listing, pattern, 10).at(0).at(0);
  };
  // The first program header is PT_PHDR.
  const u64 second_load = sizeof(Elf64_Ehdr) + 2 * sizeof(Elf64_Phdr);
  const auto rename = [&](const std::string& from, const std::string& to) {
    return std::string(valid).replace(valid.find(from), from.size(), to);
  };
  const std::pair<std::string, wave64_result> cases[] = {
      {valid, WAVE64_OK},
      {"", WAVE64_NOT_CODE_OBJECT},
      {read_file("/bin/true"), WAVE64_NOT_CODE_OBJECT},
      {patch_file(valid, EI_ABIVERSION, 1, 1), WAVE64_UNSUPPORTED_VERSION},
      {patch_file(valid, EI_ABIVERSION, 5, 1), WAVE64_UNSUPPORTED_VERSION},
      {compile_text("k.s", "s_endpgm", {"-c"}), WAVE64_NOT_LINKED},
      {patch_file(valid, second_load + offsetof(Elf64_Phdr, p_offset), ~u64{0}, 8), WAVE64_TRUNCATED_FILE},
      {patch_file(valid, second_load + offsetof(Elf64_Phdr, p_memsz), ~u64{0}, 8), WAVE64_IMAGE_TOO_LARGE},
      {patch_file(valid, second_load + offsetof(Elf64_Phdr, p_vaddr), 0, 8), WAVE64_BAD_SEGMENTS},
      {patch_file(valid, get_section(R"((\d+)\] \.dynsym)") + offsetof(Elf64_Shdr, sh_link), 999, 4),
       WAVE64_BAD_SECTIONS},
      {patch_file(valid, relocation + offsetof(Elf64_Rela, r_info), 4, 4), WAVE64_UNSUPPORTED_RELOCATION},
      {patch_file(valid, get_section(R"((\d+)\] \.rela\.dyn)") + offsetof(Elf64_Shdr, sh_type), SHT_REL, 4),
       WAVE64_UNSUPPORTED_RELOCATION},
      {patch_file(valid, relocation, ~u64{3}, 8), WAVE64_BAD_RELOCATION},
      {patch_file(valid, relocation + offsetof(Elf64_Rela, r_info) + 4, 999, 4), WAVE64_BAD_RELOCATION},
      {compile_text("k.s", ".data\n.weak elsewhere\n.quad elsewhere"), WAVE64_UNDEFINED_SYMBOL},
      {rename(".offset", ".offsex"), WAVE64_BAD_METADATA},
      {rename("amdhsa.kernels", "amdhsa.kernelx"), WAVE64_BAD_METADATA},
      {rename("k.kd", "x.kd"), WAVE64_BAD_DESCRIPTOR},
      {compile_text("k.cl", "kernel void kk() {}"), WAVE64_NO_KERNEL}};
  for (std::size_t index = 0; const auto& [bytes, expected] : cases)
    EXPECT_STREQ(wave64_describe_result(open_and_find(bytes)), wave64_describe_result(expected)) << "case " << index++;
}

TEST(DriverLoader, RejectsEveryTruncation) {
  const std::string valid = compile_with_relocations();
  for (std::size_t size = SELFMAG; size < valid.size(); ++size)
    ASSERT_EQ(open_and_find(valid.substr(0, size)), WAVE64_TRUNCATED_FILE) << size;
}

struct corruption {
  u64 offset;
  u64 value;
  std::size_t size;
};

corruption draw_corruption() {
  return {draw_bits(), draw_choice<u64>({0, ~u64{0}, 0xdd, 0xdb, draw_below(1 << 14), draw_bits()}),
          draw_choice<std::size_t>({1, 2, 4, 8})};
}

TEST(DriverLoader, StaysInsideItsBuffersForCorruptFiles) {
  const std::string valid = compile_with_relocations();
  std::set<wave64_result> results;
  check_property(
      10'000, +[] { return draw_sequence(4, draw_corruption); },
      [&](const std::vector<corruption>& corruptions) {
        std::string bytes = valid;
        for (const auto& [offset, value, size] : corruptions)
          bytes = patch_file(bytes, offset % (bytes.size() - size), value, size);
        // A guard page ends the process if the driver overruns a buffer.
        results.insert(load_with_driver(bytes, "k"));
      });
  EXPECT_THAT(results, testing::IsSupersetOf({WAVE64_OK, WAVE64_TRUNCATED_FILE, WAVE64_BAD_RELOCATION,
                                              WAVE64_BAD_METADATA, WAVE64_BAD_DESCRIPTOR, WAVE64_BAD_SEGMENTS}));
}

}  // namespace
}  // namespace wave64::test
