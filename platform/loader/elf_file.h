// The contents of a linked or relocatable AMDGPU ELF file, bounds-checked against the file's size.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <wave64/platform/loader/line_table.h>
#include <wave64/platform/loader/target_id.h>

namespace wave64 {

struct elf_segment {
  u64 address = 0;
  u64 size = 0;  ///< In memory, zero-filled past `bytes`
  std::string_view bytes;
  bool writable = false;
  bool executable = false;
};

struct elf_code_section {
  std::size_t index = 0;
  std::string_view name;
  u64 address = 0;
  std::string_view bytes;
};

struct elf_symbol {
  std::string_view name;
  u64 address = 0;
  u64 size = 0;
  std::size_t section = 0;
  u8 type = 0;  ///< STT_*
};

struct elf_file {
  elf_file() = default;
  /// Throws an input_error if `bytes` is truncated, damaged, or for another processor.
  explicit elf_file(std::string bytes);

  static bool has_elf_magic(std::string_view bytes) { return bytes.starts_with("\177ELF"); }

  /// `file:line:column`, or empty if there is no line for this address.
  std::string get_source_location(u64 address) const { return lines_.find_location(*storage, address); }

  std::shared_ptr<std::string> storage;  ///< Backs all the views below
  code_target id;
  isa::target target = isa::target::gfx900;  ///< A target that runs the code. Generic code has several
  unsigned version = 0;                      ///< Of the code object, or 0 if it is not for the HSA runtime
  bool linked = false;
  bool compiled_for_partial_workgroups = false;  ///< Known from the compiler options, not from the file
  std::vector<elf_segment> segments;
  std::vector<elf_code_section> code;
  std::vector<elf_symbol> symbols;         ///< Defined and named
  std::vector<std::string_view> metadata;  ///< MessagePack, one note for each object that was linked in

private:
  mutable line_table lines_;
};

/// The `.hip_fatbin` section, if `bytes` is an ELF file that has one.
std::optional<std::string_view> find_hip_bundles(std::string& bytes);

}  // namespace wave64
