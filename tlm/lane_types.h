// Value types that the instruction set and the lane protocol share. No SystemC dependency.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <wave64/tlm/array_view.h>

namespace wave64 {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

inline constexpr unsigned wave_size = 64;

/// Bit n corresponds to lane n.
using lane_mask = u64;
inline constexpr lane_mask all_lanes = ~lane_mask{0};

constexpr lane_mask lane_bit(unsigned lane) { return lane_mask{1} << lane; }
constexpr bool has_lane(lane_mask mask, unsigned lane) { return (mask >> lane & 1) != 0; }
constexpr unsigned first_lane(lane_mask mask) { return mask != 0 ? static_cast<unsigned>(__builtin_ctzll(mask)) : 64; }
constexpr lane_mask lowest_lanes(unsigned count) { return count < wave_size ? lane_bit(count) - 1 : all_lanes; }

/// `for (unsigned lane : lanes_of(mask))` visits the set lanes in ascending order.
class lanes_of {
public:
  constexpr explicit lanes_of(lane_mask mask) : remaining_(mask) {}
  constexpr lanes_of begin() const { return *this; }
  constexpr lanes_of end() const { return lanes_of(0); }
  constexpr unsigned operator*() const { return first_lane(remaining_); }
  constexpr void operator++() { remaining_ &= remaining_ - 1; }
  constexpr bool operator!=(const lanes_of& other) const { return remaining_ != other.remaining_; }

private:
  lane_mask remaining_;
};

/// One dword per lane: a vector register, or one dword index of a payload's data.
struct alignas(64) lane_dwords : std::array<u32, wave_size> {};

/// A page-table context (the hardware's VMID).
using address_space_id = u8;

/// The memory segment of an address. `group` is the LDS, and `scratch` is HSA's private segment.
enum class segment : u8 { global, group, scratch, flat };

enum class memory_order : u8 { relaxed, acquire, release, acquire_release };
enum class memory_scope : u8 { work_item, wavefront, work_group, agent, system };

/// MODE's two-bit denormal field.
enum class denormal_mode : u8 { flush_both, flush_output, flush_input, keep_both };
constexpr bool flushes_input(denormal_mode mode) { return (static_cast<u8>(mode) & 1) == 0; }
constexpr bool flushes_output(denormal_mode mode) { return (static_cast<u8>(mode) & 2) == 0; }

/// An atomic operation on the memory word `m`, with operands `data` and, for some, `second`. models/isa/atomic_alu.h
/// defines each.
enum class atomic_op : u8 {
  swap,
  compare_swap,  ///< m == second ? data : m
  add,
  sub,
  reverse_sub,  ///< data - m
  smin,
  umin,
  smax,
  umax,
  bit_and,
  bit_or,
  bit_xor,
  nand,
  inc,               ///< m >= data ? 0 : m + 1
  dec,               ///< m == 0 || m > data ? data : m - 1
  mask_or,           ///< (m & ~data) | second
  wrap,              ///< m >= data ? m - data : m + second
  conditional_swap,  ///< each dword of data whose top bit is set replaces m's, without that bit
  fadd,
  fsub,
  fmin,
  fmax,
  fcompare_swap,    ///< as compare_swap, with a floating-point comparison
  packed_add_f16,   ///< 4 bytes only
  packed_add_bf16,  ///< 4 bytes only
};
inline constexpr unsigned atomic_op_count = static_cast<unsigned>(atomic_op::packed_add_bf16) + 1;

/// The completion status of one lane's access.
enum class lane_status : u8 {
  ok,
  unmapped,    ///< No valid page-table entry
  forbidden,   ///< The page does not allow this kind of access
  misaligned,  ///< An atomic that is not aligned to its size
  bus_error,   ///< The platform's memory returned an error
  aborted,     ///< Dropped by a reset, or by a unit that has stopped
};

enum class lane_command : u8 { load, store, atomic };

/// The instruction's cache bits. gfx942 calls them sc0, nt and sc1.
struct cache_policy {
  bool glc = false;
  bool slc = false;
  bool scc = false;
};

enum class access_kind : u8 { read, write, read_write, fetch };

/// An address range that is contiguous in host memory.
struct dmi_region {
  u64 first = 0;
  u64 size = 0;
  std::byte* host = nullptr;

  bool contains(u64 address, u64 bytes) const { return address - first < size && bytes <= size - (address - first); }
  std::byte* at(u64 address) const { return host + (address - first); }
};

/// A DMI region that stays valid while its provider's generation counter equals `generation`.
struct cached_dmi_region {
  static constexpr u64 invalid_generation = 0;

  dmi_region region;
  const u64* current_generation = &invalid_generation;
  u64 generation = invalid_generation;

  bool contains(u64 address, u64 bytes) const {
    return *current_generation == generation && region.contains(address, bytes);
  }
};

/// Identifies the instruction and wave that issued a request.
struct request_origin {
  u64 pc = 0;
  u32 dispatch = 0;  ///< The dispatcher's serial number of the dispatch
  u32 wave = 0;      ///< The wave's index in its dispatch, modulo 2^32
};

/// The address of each lane: `base + (high[lane] << 32 | low[lane])`, where `high` applies only if `wide`. The lanes of
/// most instructions are within 4 GiB of `base`, which halves the address arithmetic.
struct lane_addresses {
  lane_dwords low{};
  lane_dwords high{};
  u64 base = 0;
  bool wide = false;

  u64 operator[](unsigned lane) const { return base + ((wide ? u64{high[lane]} << 32 : 0) | low[lane]); }

  void set(unsigned lane, u64 address) {
    if (!wide) high.fill(0);
    wide = true;
    low[lane] = static_cast<u32>(address - base);
    high[lane] = static_cast<u32>((address - base) >> 32);
  }

  void set_strided(u64 first, u32 stride) {
    base = first;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
      const u64 offset = u64{lane} * stride;
      low[lane] = static_cast<u32>(offset);
      high[lane] = static_cast<u32>(offset >> 32);
    }
    wide = high.back() != 0;
  }
};

/// Up to 16 bytes per lane, in register layout: `data[dword][lane]`.
struct lane_data : std::array<lane_dwords, 4> {
  /// Returns the 64-bit value at dword indices `first` and `first + 1`.
  u64 qword(unsigned lane, unsigned first = 0) const {
    return u64{(*this)[first + 1][lane]} << 32 | (*this)[first][lane];
  }
  void set_qword(unsigned lane, u64 value, unsigned first = 0) {
    (*this)[first][lane] = static_cast<u32>(value);
    (*this)[first + 1][lane] = static_cast<u32>(value >> 32);
  }
};

/// The attributes of a memory instruction that do not depend on the wave.
struct lane_access {
  lane_command command = lane_command::load;
  segment space = segment::global;
  /// Bytes in an element: 1, 2, 4, 8, 12 or 16, and for an atomic 4 or 8. Narrow loads are zero-extended.
  u8 size = 4;
  /// `read2`, `write2` and swizzled buffers transfer several elements of 4 or 8 bytes per lane, `element_stride` bytes
  /// apart. The elements occupy consecutive dword indices of the data.
  u8 elements = 1;
  i32 element_stride = 0;

  atomic_op atomic = atomic_op::swap;
  bool returns = false;  ///< The initiator requests an atomic's old values
  denormal_mode denormals = denormal_mode::keep_both;
  denormal_mode group_denormals = denormal_mode::keep_both;  ///< For the lanes of a flat atomic that reach the LDS

  memory_order order = memory_order::relaxed;
  memory_scope scope = memory_scope::work_item;
  cache_policy cache;
  /// The wave exclusively owns the 256-byte blocks that the lanes address, so a store may rewrite them entirely. Set
  /// for scratch.
  bool is_private = false;

  unsigned dwords_per_element() const { return (size + 3U) / 4; }
  unsigned dwords() const { return dwords_per_element() * elements; }
};

/// The locations of a wave's group and scratch segments.
struct segment_layout {
  /// The work-group's LDS allocation. Group addresses are relative to `group_base`.
  u32 group_base = 0;
  u32 group_size = 0;
  /// The global address of the wave's scratch, in which the lanes' dwords are interleaved.
  u64 scratch_base = 0;
  /// A flat address whose high dword equals one of these resolves to the LDS or to scratch.
  u32 group_aperture = ~u32{0};
  u32 scratch_aperture = ~u32{0};
};

/// One memory instruction of one wave. docs/lane-protocol.md has the rules.
struct lane_request : lane_access, segment_layout {
  /// The dword index in `write_data` at which an atomic's second operand starts.
  static constexpr unsigned second_operand = 2;

  address_space_id address_space = 0;
  lane_mask mask = 0;
  request_origin origin;

  /// Set by the target: the lanes that failed, and their status. `failure` is valid only for those lanes.
  lane_mask failed = 0;
  std::array<lane_status, wave_size> failure{};

  lane_addresses addresses;
  lane_data write_data{};  ///< Store data, or an atomic's operands
  lane_data read_data{};   ///< Load data, or an atomic's old values. Undefined outside `mask`

  lane_status status(unsigned lane) const { return has_lane(failed, lane) ? failure[lane] : lane_status::ok; }

  void fail(lane_mask lanes, lane_status reason) {
    failed |= lanes;
    for (const unsigned lane : lanes_of(lanes)) failure[lane] = reason;
  }
};

}  // namespace wave64
