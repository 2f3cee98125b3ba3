// Maps a PC to its source location, using DWARF's line tables.
#pragma once

#include <memory>
#include <string>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

class line_table {
public:
  /// `file:line:column`, or empty if the ELF file in `bytes` has no line for this address. Each call must be given
  /// the same bytes, since the tables are read once.
  std::string find_location(std::string& bytes, u64 address);

private:
  struct tables;
  std::shared_ptr<tables> tables_;
};

}  // namespace wave64
