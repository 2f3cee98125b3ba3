// The timing of a unit's environment.
#pragma once

#include <array>
#include <string_view>

#include <wave64/tlm/lane_types.h>

namespace wave64::cosim {

/// The unit's outputs that have a `ready` input.
enum class channel : u8 { response, read, write };
inline constexpr std::array all_channels{channel::response, channel::read, channel::write};

/// Bit n stands for the `channel` with the value n.
using channel_set = u8;
inline constexpr channel_set every_channel = 7;

constexpr channel_set to_channel_set(channel port) {
  return static_cast<channel_set>(1U << static_cast<unsigned>(port));
}
constexpr bool has_channel(channel_set channels, channel port) { return (channels & to_channel_set(port)) != 0; }
/// The prefix of its signals.
constexpr std::string_view get_channel_name(channel port) {
  return std::array{"rsp", "mem_rd", "mem_wr"}.at(static_cast<std::size_t>(port));
}

enum class tag_order : u8 {
  sequential,
  random,
  reuse,    ///< The tag of the latest response
  one_bit,  ///< The previous tag with one bit inverted
};
inline constexpr std::array all_tag_orders{tag_order::sequential, tag_order::random, tag_order::reuse,
                                           tag_order::one_bit};

constexpr std::string_view get_tag_order_name(tag_order order) {
  return std::array{"sequential", "random", "reuse", "one-bit"}.at(static_cast<std::size_t>(order));
}

inline constexpr unsigned max_stall_percent = 90;
/// Of a stall burst, a read latency or a gap. It is shorter than the timeout for a hang.
inline constexpr unsigned max_delay_cycles = 10000;

/// The default is as fast as the ports allow. A member that replay format 1 lacks draws no random number while it has
/// its default, so that those files keep their timing.
struct bench_timing {
  u64 seed = 0;  ///< Seeds the stalls, the tags and the noise on unused signals. With 0 there is no noise
  u8 stall_percent = 0;
  u16 max_latency = 1;  ///< Of the L2 unit's reads, which is uniformly distributed
  u32 reset_cycle = 0;  ///< The cycle, counted from 1, in which a reset aborts the traffic. 0 means no reset

  u16 max_stall = 0;  ///< `ready` rises once `valid` has waited this many cycles. 0 means no limit
  u16 max_stall_burst = 0;
  u16 max_latency_spike = 0;
  channel_set stalled_channels = every_channel;  ///< Those that `stall_percent` and bursts affect
  channel_set waiting_channels = 0;              ///< Those whose `ready` rises only after `valid`
  tag_order tags = tag_order::sequential;
  bool has_lookalike_noise = false;       ///< Ignored inputs resemble those of active lanes
  bool drives_during_reset = false;       ///< The reset cycle has new inputs, not those of the cycle before
  bool accepts_write_data_first = false;  ///< An AXI memory may accept W before AW

  bool operator==(const bench_timing&) const = default;
};

}  // namespace wave64::cosim
