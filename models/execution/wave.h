// The state of a wave, on which micro-ops operate. Execution can be suspended and resumed.
#pragma once

#include <cstring>
#include <memory>
#include <optional>

#include <wave64/models/isa/instruction.h>
#include <wave64/models/isa/wave_mode.h>

namespace wave64::isa {

/// A dword index into the register file. Scalars come first, by their operand number.
using slot = u16;

namespace slots {
inline constexpr slot zero = scalar_id::zero;  ///< Two dwords that stay 0
inline constexpr slot saved_exec = 130;
inline constexpr slot special = 132;  ///< Two dwords for each source that is computed, such as VCCZ
/// Results of scalarised vector micro-ops.
constexpr slot uniform_result(unsigned n) { return static_cast<slot>(138 + 2 * (n % 24)); }
constexpr slot register_slot(unsigned n) { return static_cast<slot>((3 + n) * wave_size); }

// Temporaries. They are in the register file, not on the stack, so that handlers need no stack frame.
constexpr slot broadcast(unsigned source) { return register_slot(2 * source); }
constexpr slot staged(unsigned source) { return register_slot(6 + 2 * source); }
inline constexpr slot raw_nan_result = register_slot(12);  ///< Two vector registers
inline constexpr slot broadcast_mask = raw_nan_result;
inline constexpr slot result = register_slot(14);  ///< Four vector registers
inline constexpr slot temp = register_slot(18);    ///< Two vector registers
/// The latest vector comparison or carry, as all ones or zeros in each lane.
inline constexpr slot condition = register_slot(20);

inline constexpr unsigned max_vectors = 512;
/// VGPRs, then AccVGPRs.
constexpr slot vector(unsigned n) { return register_slot(21 + n); }
}  // namespace slots

/// Why a wave stopped running.
enum class wave_event : u8 {
  none,  ///< Its time slice has ended
  ended,
  barrier,
  yielded,
  halted,
  memory_fault,
  illegal_instruction,
  unsupported_instruction,
  trapped,
};

struct memory_fault {
  unsigned lane = 0;
  u64 address = 0;
  access_kind access = access_kind::read;
  lane_status status = lane_status::ok;
};

struct wave;

/// The interface from a wave to its compute unit.
class wave_host {
public:
  virtual ~wave_host() = default;
  /// Performs `*wave::request`.
  virtual void access_lanes() = 0;
  virtual lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) = 0;
  /// Returns a DMI region around `address` for later scalar loads, which count as hits in the scalar cache.
  virtual cached_dmi_region get_scalar_dmi_region(u64 /*address*/) { return {}; }
  /// Shader clocks, or ticks of the 100 MHz real-time clock.
  virtual u64 get_time(wave& requester, bool real_time) = 0;
  /// Reports that the scalar instruction at `pc` may be polling: it read `value` from memory, or else a clock.
  virtual void poll(const wave& /*requester*/, u64 /*pc*/, std::optional<u64> /*value*/) {}
  virtual void raise_interrupt(u32 m0) = 0;
  virtual void invalidate_instruction_cache() = 0;
};

/// The dispatch and hardware location information that a wave can read.
struct wave_identity {
  segment_layout segments;
  /// The address of the dispatch's scratch memory.
  u64 scratch_address = 0;
  u64 scratch_size = 0;
  u64 trap_handler = 0;
  u64 trap_memory = 0;
  u64 clock_base = 0;  ///< In loosely timed mode, the wave's clock is this plus `wave::cycles`
  u32 doorbell_id = 0;
  u32 hardware_id = 0;
  u32 die_id = 0;
  u32 vector_registers = 0;
};

struct decoded_instruction;

struct wave {
  /// Not initialised here: `make_wave` maps zero pages, and only those in use are ever touched.
  alignas(64) std::array<u32, slots::vector(slots::max_vectors)> file;
  /// An access that faulted. Executing the instruction again retries only its failed lanes. It is not on the heap,
  /// since leak checkers do not scan a wave's pages for pointers.
  std::optional<lane_request> pending_retry;

  bool scc = false;
  wave_event event = wave_event::none;
  wave_mode mode;
  u32 sleep_cycles = 0;  ///< Set by `s_sleep`, and cleared by the scheduler
  /// Up to date whenever the wave is between blocks.
  u64 pc = 0;
  u64 instructions = 0;
  u64 cycles = 0;

  wave_host* host = nullptr;
  lane_request* request = nullptr;
  /// The branch that the wave just took, if it is not yet linked to its target's micro-ops.
  const decoded_instruction* unlinked_branch = nullptr;

  wave_identity identity;
  bool in_trap_handler = false;
  bool halt_pending = false;
  u32 trap_status = 0;
  memory_fault fault;
  std::array<u32, 2> faulting_instruction{};

  template <class T>
  T scalar(slot offset) const {
    T value;
    std::memcpy(&value, &file[offset], sizeof value);
    return value;
  }
  template <class T>
  void set_scalar(slot offset, T value) {
    std::memcpy(&file[offset], &value, sizeof value);
  }
  lane_dwords* get_vector_registers(slot offset) { return reinterpret_cast<lane_dwords*>(&file[offset]); }
  lane_dwords& vector(unsigned n) { return *get_vector_registers(slots::vector(n)); }

  lane_mask exec() const { return scalar<lane_mask>(scalar_id::exec); }
  void set_exec(lane_mask lanes) { set_scalar(scalar_id::exec, lanes); }
  lane_mask vcc() const { return scalar<lane_mask>(scalar_id::vcc); }
  u32& m0() { return file[scalar_id::m0]; }
};

struct wave_deleter {
  void operator()(wave* w) const;
};
using wave_ptr = std::unique_ptr<wave, wave_deleter>;

/// All registers are initially zero.
wave_ptr make_wave();

}  // namespace wave64::isa
