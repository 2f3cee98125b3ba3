// The functions that execute micro-ops, and their metadata for the optimiser.
#pragma once

#include <array>
#include <span>

#include <wave64/tlm/vector_path.h>

namespace wave64::isa {

struct wave;
struct micro_op;
struct path_handlers;

/// Executes a micro-op. Returns the next one, or null when the wave exits its block.
using handler = const micro_op* (*)(wave&, const micro_op*);

using avx2_vector [[gnu::vector_size(32)]] = long long;    // NOLINT(google-runtime-int): as `__m256i`
using avx512_vector [[gnu::vector_size(64)]] = long long;  // NOLINT(google-runtime-int): as `__m512i`

template <class V>
using relay_function = const micro_op* (*)(wave&, const micro_op*, V, V, V, V, V, V, V, V);

/// A handler that also receives the *relay*: the latest VGPR value produced and, on AVX-512, the previous one, in host
/// registers. Reloading a VGPR from memory just after its store doubles the time of a micro-op.
union relay_handler {
  relay_function<avx512_vector> on_avx512;
  relay_function<avx2_vector> on_avx2;

  relay_handler() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr relay_handler(relay_function<avx512_vector> run) : on_avx512(run) {}
  constexpr relay_handler(relay_function<avx2_vector> run) : on_avx2(run) {}
  // NOLINTEND(google-explicit-constructor)
};

/// What a micro-op pushes into the relay.
enum class relay_change : u8 {
  none,
  result,  ///< Each result dword, in order
  condition,
  result_and_condition,  ///< The condition first
};

enum class mask_destination : u8 { none, result, other };

/// The location of each source of a micro-op.
struct source_routes {
  std::array<u8, 3> relayed{};  ///< As in `source`
  std::array<bool, 3> uniform{};

  constexpr bool operator==(const source_routes&) const = default;
};

/// A handler specialised for one `source_routes`. It executes half as many host instructions as the generic one.
struct routed_handler {
  source_routes routes;
  handler run = nullptr;  ///< Only if no source is relayed
  relay_handler relayed{};
};

/// All register effects of a micro-op. A micro-op that has a `def_use_info` always falls through, and never faults.
struct def_use_info {
  /// The dword count of each source when it is not uniform. 0 for a source that is always uniform, or absent.
  std::array<u8, 3> source_dword_counts{};
  u8 result_dword_count = 0;   ///< Written under EXEC
  u8 result_scalar_count = 0;  ///< For a scalar result other than a lane mask
  mask_destination mask = mask_destination::none;
  bool is_scalar = false;  ///< Preserves the relay, but cannot start or end one
  bool reads_vcc = false;
  bool narrows_exec = false;
  bool is_broadcast = false;  ///< Its result is its uniform source in every lane
  relay_change change = relay_change::none;
  relay_handler relayed{};
  std::span<const routed_handler> routed{};
  /// A scalar micro-op that computes the result when all sources are uniform.
  const path_handlers* uniform_handlers = nullptr;

  /// AVX2 has too few registers for a relay and a multi-dword result, so such a micro-op ignores and empties the relay.
  constexpr bool exceeds_relay(unsigned relay_dword_count) const {
    const unsigned written_dword_count = result_dword_count + (mask != mask_destination::none ? 1U : 0U);
    return relay_dword_count == 1 && (written_dword_count != 0 ? written_dword_count : source_dword_counts[0]) > 1;
  }
  constexpr def_use_info with_handlers(const path_handlers* scalar_variant) const {
    def_use_info copy = *this;
    copy.uniform_handlers = scalar_variant;
    return copy;
  }
  constexpr def_use_info with_handlers(relay_handler generic_handler,
                                       std::span<const routed_handler> specialized_handlers = {}) const {
    def_use_info copy = *this;
    copy.relayed = generic_handler;
    copy.routed = specialized_handlers;
    return copy;
  }
};

/// One handler for each `vector_path`.
struct path_handlers {
  std::array<handler, 3> by_path{};
  std::array<const def_use_info*, 3> def_use_by_path{};

  handler get_handler(vector_path path) const { return by_path.at(static_cast<std::size_t>(path)); }
  const def_use_info* get_def_use(vector_path path) const { return def_use_by_path.at(static_cast<std::size_t>(path)); }
  explicit operator bool() const { return by_path[0] != nullptr; }
};
constexpr path_handlers make_path_handlers(handler h) { return {{h, h, h}}; }

/// The handlers of an instruction's primary micro-op. Only `run` always exists.
struct instruction_handlers {
  path_handlers run{};
  path_handlers run_saturating{};  ///< For integer instructions that the clamp bit affects
  path_handlers run_sdwa{};  ///< For common integer instructions and sums: `run`, fused with SDWA's unsigned selection
  path_handlers run_flushing{};  ///< For common f32 instructions: `run`, with denormal sources and results flushed
  path_handlers run_packed{};    ///< For f16 arithmetic: `run`, on both halves of each register
};

}  // namespace wave64::isa
