// The global memory buffers whose exact size in bytes is known.
#pragma once

#include <map>

#include <wave64/models/debug/finding.h>

namespace wave64 {

struct lane_moves;

/// Addresses outside every buffer and margin are untracked, and are not checked.
class buffer_bounds {
public:
  /// `margin` bytes after the buffer are out of bounds. `name` is for messages: `buffer "x"`.
  void add(u64 address, u64 bytes, u64 margin, std::string name);
  void remove(u64 address);

  std::optional<finding> check(const lane_request& request, lane_mask lanes, const lane_moves& moves) const;
  /// Compilers widen scalar loads, so only their first byte is checked.
  std::optional<finding> check_scalars(u64 address, u64 bytes, access_kind kind) const;

private:
  struct buffer {
    u64 bytes = 0;
    u64 margin = 0;
    std::string name;
  };

  /// The buffer or the untracked range that contains `address`. Empty if `address` is in a margin.
  dmi_region get_allowed_region(u64 address) const;
  std::optional<finding> check_bytes(u64 address, u64 bytes, lane_command command, unsigned lane) const;

  std::map<u64, buffer> buffers_;
};

}  // namespace wave64
