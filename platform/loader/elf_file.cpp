#include <algorithm>
#include <cstring>
#include <gelf.h>

#include <wave64/platform/loader/elf_file.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {
namespace {

// From LLVM's AMDGPUUsage, "ELF Code Object".
constexpr u8 osabi_amdgpu_hsa = 64;
constexpr u32 note_amdgpu_metadata = 32;

/// Any number of symbols can share one long name.
constexpr u64 max_name_bytes = u64{1} << 30;

template <class Result>
Result check_libelf(Result result) {
  if (!result) throw input_error("the code object is damaged: {}", elf_errmsg(-1));
  return result;
}

class elf_reader {
public:
  explicit elf_reader(elf_file& file) : file_(file), bytes_(*file.storage) {
    elf_version(EV_CURRENT);
    if (!elf_file::has_elf_magic(bytes_)) throw input_error("not a code object: it lacks the ELF magic number");
    get_slice(0, sizeof(Elf64_Ehdr));
    elf_.reset(check_libelf(elf_memory(file.storage->data(), bytes_.size())));
  }

  void read() {
    GElf_Ehdr header;
    check_libelf(gelf_getehdr(get_elf(), &header));
    read_header(header);
    // libelf treats a truncated table as empty.
    get_slice(header.e_phoff, u64{header.e_phnum} * sizeof(Elf64_Phdr));
    get_slice(header.e_shoff, u64{header.e_shnum} * sizeof(Elf64_Shdr));
    for (int index = 0; index < header.e_phnum; ++index) read_segment(index);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(get_elf(), section)) != nullptr;) read_section(section);
  }

private:
  Elf* get_elf() const { return elf_.get(); }

  std::string_view get_slice(u64 offset, u64 size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
      throw input_error("the code object is truncated: it has {} bytes, and needs {} at offset {}", bytes_.size(), size,
                        offset);
    }
    return bytes_.substr(offset, size);
  }

  GElf_Shdr get_section_header(Elf_Scn* section) const {
    GElf_Shdr header;
    check_libelf(gelf_getshdr(section, &header));
    return header;
  }

  std::string_view read_string(std::size_t table, u64 offset) {
    const GElf_Shdr header = get_section_header(check_libelf(elf_getscn(get_elf(), table)));
    std::string_view strings = get_slice(header.sh_offset, header.sh_size);
    strings.remove_prefix(std::min<u64>(offset, strings.size()));
    const std::string_view name = strings.substr(0, strings.find('\0'));
    name_bytes_ += name.size();
    if (name_bytes_ > max_name_bytes) {
      throw input_error("the code object's names are over the limit of {} GiB in total", max_name_bytes >> 30);
    }
    return name;
  }

  void read_header(const GElf_Ehdr& header) {
    if (header.e_machine != EM_AMDGPU || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB) {
      throw input_error("not an AMD GPU code object: it is an ELF file for machine {}, with no .hip_fatbin section",
                        header.e_machine);
    }
    file_.id.processor = get_processor_name(header.e_flags & 0xff);
    const std::optional<isa::target> target = file_.id.find_compatible_target({});
    if (!target) {
      throw input_error("the code object is for {}, which is not modelled; the targets are {}", file_.id.processor,
                        format_list(isa::all_targets, isa::to_string));
    }
    file_.target = *target;
    file_.linked = header.e_type == ET_DYN;
    if (header.e_ident[EI_OSABI] == osabi_amdgpu_hsa) file_.version = header.e_ident[EI_ABIVERSION] + 2U;
    if (file_.version >= 4) {
      file_.id.xnack = static_cast<feature_setting>(header.e_flags >> 8 & 3);
      file_.id.sram_ecc = static_cast<feature_setting>(header.e_flags >> 10 & 3);
    }
  }

  void read_segment(int index) {
    GElf_Phdr header;
    check_libelf(gelf_getphdr(get_elf(), index, &header));
    if (header.p_type != PT_LOAD) return;
    file_.segments.push_back({.address = header.p_vaddr,
                              .size = std::max(header.p_memsz, header.p_filesz),
                              .bytes = get_slice(header.p_offset, header.p_filesz),
                              .writable = (header.p_flags & PF_W) != 0,
                              .executable = (header.p_flags & PF_X) != 0});
  }

  void read_section(Elf_Scn* section) {
    const GElf_Shdr header = get_section_header(section);
    if (header.sh_type == SHT_NOBITS) return;
    const std::string_view bytes = get_slice(header.sh_offset, header.sh_size);
    if (bytes.empty()) return;
    // Otherwise a small file could cause the same table to be read many times.
    section_bytes_ += bytes.size();
    if (section_bytes_ > bytes_.size()) throw input_error("the code object is damaged: its sections overlap");
    if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) {
      for (u64 index = 0; index < bytes.size() / sizeof(Elf64_Sym); ++index) {
        const elf_symbol symbol = read_symbol(section, index);
        if (symbol.section != SHN_UNDEF && !symbol.name.empty()) file_.symbols.push_back(symbol);
      }
    } else if (header.sh_type == SHT_NOTE) {
      read_notes(section, bytes);
    } else if ((header.sh_flags & SHF_EXECINSTR) != 0) {
      std::size_t name_table_index = 0;
      check_libelf(elf_getshdrstrndx(get_elf(), &name_table_index) == 0);
      file_.code.push_back({elf_ndxscn(section), read_string(name_table_index, header.sh_name), header.sh_addr, bytes});
    }
  }

  elf_symbol read_symbol(Elf_Scn* table, u64 index) {
    GElf_Sym symbol;
    check_libelf(gelf_getsym(check_libelf(elf_getdata(table, nullptr)), static_cast<int>(index), &symbol));
    return {read_string(get_section_header(table).sh_link, symbol.st_name), symbol.st_value, symbol.st_size,
            symbol.st_shndx, static_cast<u8>(GELF_ST_TYPE(symbol.st_info))};
  }

  void read_notes(Elf_Scn* section, std::string_view bytes) {
    Elf_Data* const notes = check_libelf(elf_getdata(section, nullptr));
    GElf_Nhdr note;
    std::size_t name_offset = 0;
    std::size_t descriptor_offset = 0;
    for (std::size_t next = 0; (next = gelf_getnote(notes, next, &note, &name_offset, &descriptor_offset)) != 0;) {
      if (note.n_type == note_amdgpu_metadata && bytes.substr(name_offset, note.n_namesz).starts_with("AMDGPU")) {
        file_.metadata.push_back(bytes.substr(descriptor_offset, note.n_descsz));
      }
    }
  }

  elf_file& file_;
  std::string_view bytes_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  u64 section_bytes_ = 0;
  u64 name_bytes_ = 0;
};

}  // namespace

elf_file::elf_file(std::string bytes) : storage(std::make_shared<std::string>(std::move(bytes))) {
  elf_reader(*this).read();
}

std::optional<std::string_view> find_hip_bundles(std::string& bytes) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(bytes.data(), bytes.size()), elf_end);
  std::size_t name_table_index = 0;
  if (elf_getshdrstrndx(elf.get(), &name_table_index) != 0) return std::nullopt;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_PROGBITS) continue;
    const char* const name = elf_strptr(elf.get(), name_table_index, header.sh_name);
    if (name == nullptr || std::strcmp(name, ".hip_fatbin") != 0) continue;
    return std::string_view(bytes).substr(std::min<u64>(header.sh_offset, bytes.size()), header.sh_size);
  }
  return std::nullopt;
}

}  // namespace wave64
