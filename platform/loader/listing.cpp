#include <algorithm>
#include <cstring>
#include <elf.h>
#include <map>

#include <wave64/models/isa/disassembler.h>
#include <wave64/platform/loader/listing.h>
#include <wave64/platform/os/escape_control_chars.h>

namespace wave64 {
namespace {

class section_printer {
public:
  section_printer(std::FILE* out, isa::target target, const elf_code_section& section,
                  const std::vector<elf_symbol>& symbols)
      : out_(out), target_(target), section_(section), words_(section.bytes.size() / 4) {
    std::ranges::copy(section.bytes.substr(0, 4 * words_.size()), reinterpret_cast<char*>(words_.data()));
    for (const elf_symbol& symbol : symbols) {
      const u64 offset = symbol.address - section.address;
      if (symbol.type == STT_SECTION || offset > section.bytes.size()) continue;
      // Where names share an address, llvm-objdump prints the last as the heading and the first as the branch target.
      headings_[offset] = std::max(headings_[offset], symbol.name);
      if (symbol.type != STT_NOTYPE) continue;
      std::string_view& label = labels_.try_emplace(offset, symbol.name).first->second;
      label = std::min(label, symbol.name);
    }
    headings_.try_emplace(0, section.name);
  }

  void print() const {
    fmt::print(out_, "\nDisassembly of section {}:\n", escape_control_chars(section_.name));
    for (auto heading = headings_.begin(); heading != headings_.end() && heading->first < section_.bytes.size();) {
      const auto [start, name] = *heading++;
      fmt::print(out_, "\n{:016x} <{}>:\n", section_.address + start, escape_control_chars(name));
      print_range(start, heading == headings_.end() ? section_.bytes.size() : heading->first);
    }
  }

private:
  void print_range(u64 offset, u64 end) const {
    while (offset < end) {
      const std::string_view remaining = section_.bytes.substr(offset, end - offset);
      const u64 zero_count = std::min(remaining.find_first_not_of('\0'), remaining.size());
      if (zero_count >= 8) {
        fmt::print(out_, "\t\t...\n");
        offset += zero_count / 4 * 4;
      } else if (offset % 4 != 0 || offset / 4 == words_.size()) {
        offset += print_bytes(offset, remaining.substr(0, 4 - offset % 4));
      } else {
        offset += print_instruction(offset);
      }
    }
  }

  u64 print_bytes(u64 offset, std::string_view bytes) const {
    std::string text = ".byte";
    std::string encoding;
    for (const char byte : bytes) {
      text += fmt::format("{} 0x{:02x}", encoding.empty() ? "" : ",", static_cast<u8>(byte));
      encoding += fmt::format(" {:02X}", static_cast<u8>(byte));
    }
    print_line(offset, text, encoding);
    return bytes.size();
  }

  u64 print_instruction(u64 offset) const {
    const auto code = std::span(words_).subspan(offset / 4);
    auto [text, dwords] = isa::disassemble(target_, code);
    std::string comment;
    for (const u32 word : code.first(std::min<std::size_t>(dwords, code.size())))
      comment += fmt::format(" {:08X}", word);
    if (is_relative_branch(text))
      annotate_branch_target(offset + 4 + static_cast<u64>(4 * static_cast<i16>(code[0])), text, comment);
    print_line(offset, text, comment);
    return 4 * dwords;
  }

  static bool is_relative_branch(std::string_view text) {
    if (text.starts_with("s_cbranch_g_fork") || text.starts_with("s_cbranch_join")) return false;
    return text.starts_with("s_branch ") || text.starts_with("s_cbranch_") || text.starts_with("s_call_b64 ");
  }

  /// A label at the target replaces the numeric offset. Otherwise the comment has the offset from the nearest symbol.
  void annotate_branch_target(u64 target, std::string& text, std::string& comment) const {
    if (const auto label = labels_.find(target); label != labels_.end()) {
      text.replace(text.rfind(' ') + 1, std::string::npos, escape_control_chars(label->second));
    } else if (target <= section_.bytes.size() && text.find(',') == std::string::npos) {
      const auto [start, name] = *std::prev(headings_.upper_bound(target));
      comment += fmt::format(" <{}{}>", escape_control_chars(name),
                             target == start ? "" : fmt::format("+{:#x}", target - start));
    }
  }

  void print_line(u64 offset, std::string_view text, std::string_view comment) const {
    fmt::print(out_, "\t{:59}// {:012X}:{}\n", text, section_.address + offset, comment);
  }

  std::FILE* out_;
  isa::target target_;
  const elf_code_section& section_;
  std::vector<u32> words_;
  std::map<u64, std::string_view> headings_;
  std::map<u64, std::string_view> labels_;
};

}  // namespace

void print_listing(std::FILE* out, const elf_file& file) {
  std::map<std::size_t, std::vector<elf_symbol>> by_section;
  for (const elf_symbol& symbol : file.symbols) by_section[symbol.section].push_back(symbol);
  for (const elf_code_section& section : file.code)
    section_printer(out, file.target, section, by_section[section.index]).print();
}

}  // namespace wave64
