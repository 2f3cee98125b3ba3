// Disassembles a file in the format of `llvm-objdump -d`.
#pragma once

#include <cstdio>

#include <wave64/platform/loader/elf_file.h>

namespace wave64 {

void print_listing(std::FILE* out, const elf_file& file);

}  // namespace wave64
