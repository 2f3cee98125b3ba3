// The smallest files that pass for a bzImage and a module.
#pragma once

#include <array>
#include <elf.h>
#include <string>

#include <fmt/core.h>

namespace wave64::test {

inline constexpr const char* fake_release = "9.9.0-test";

inline std::string create_fake_bzimage() {
  std::string bytes(2048, '\0');
  bytes[0x1f1] = 2;  // Setup sectors
  bytes.replace(0x202, 4, "HdrS");
  bytes[0x20f] = 1;  // The version is at 0x200 + 0x100
  const std::string version = fmt::format("{} (builder@host) #1 SMP", fake_release);
  return bytes.replace(0x300, version.size(), version);
}

inline std::string create_fake_module(std::string_view name, std::string_view dependencies = "",
                                      std::string_view release = fake_release) {
  using namespace std::string_literals;
  const std::string names = "\0.shstrtab\0.modinfo\0"s;
  const std::string modinfo =
      fmt::format("depends={1}{0}name={2}{0}vermagic={3} SMP {0}", '\0', dependencies, name, release);
  struct {
    Elf64_Ehdr file;
    std::array<Elf64_Shdr, 3> sections;
  } headers{};
  headers.file.e_machine = EM_X86_64;
  headers.file.e_shoff = sizeof headers.file;
  headers.file.e_shnum = 3;
  headers.file.e_shstrndx = 1;
  headers.sections[1].sh_name = 1;
  headers.sections[1].sh_offset = sizeof headers;
  headers.sections[2].sh_name = 11;
  headers.sections[2].sh_offset = sizeof headers + names.size();
  headers.sections[2].sh_size = modinfo.size();
  return std::string(reinterpret_cast<const char*>(&headers), sizeof headers).replace(0, SELFMAG, ELFMAG) + names +
         modinfo;
}

}  // namespace wave64::test
