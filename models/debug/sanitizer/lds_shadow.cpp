#include <fmt/core.h>

#include <wave64/models/debug/lane_addressing.h>
#include <wave64/models/debug/sanitizer/lds_shadow.h>
#include <wave64/models/debug/sanitizer/memory_findings.h>

namespace wave64 {
namespace {

constexpr unsigned get_finding_bit(finding_kind kind) { return 1U << static_cast<unsigned>(kind); }

/// Reads do not conflict with reads, nor atomics with atomics.
constexpr bool is_conflict(lane_command command, std::size_t other) {
  return command == lane_command::store || static_cast<std::size_t>(command) != other;
}

}  // namespace

void lds_shadow::reset(u32 bytes, unsigned wave_count) {
  bytes_ = std::min(bytes, lds_footprint_cache::max_bytes);
  wave_count_ = wave_count;
  lines_.resize((bytes_ + lds_line_bytes - 1) / lds_line_bytes);
  for (shared_line& line : lines_) line.written = 0;
  wave_lines_.resize(lines_.size() * wave_count);
  synchronise();
}

void lds_shadow::synchronise() {
  ++epoch_;
  may_hold_lock_ = false;
}

unsigned lds_shadow::record_access(const lane_request& request, const lds_footprint& footprint, unsigned wave) {
  never_written_.clear();
  const unsigned bounds_flag = footprint.end > bytes_ ? get_finding_bit(finding_kind::out_of_bounds) : 0;
  if (request.command == lane_command::load)
    return bounds_flag | update_shadow<lane_command::load>(footprint, wave, true);
  if (request.command == lane_command::store)
    return bounds_flag | update_shadow<lane_command::store>(footprint, wave, false);
  const bool is_swap = request.atomic == atomic_op::swap;
  may_hold_lock_ |= is_swap || request.atomic == atomic_op::compare_swap || request.atomic == atomic_op::fcompare_swap;
  return bounds_flag | update_shadow<lane_command::atomic>(footprint, wave, !is_swap);
}

template <lane_command Command>
unsigned lds_shadow::update_shadow(const lds_footprint& footprint, unsigned wave, bool is_read) {
  constexpr auto kind = static_cast<std::size_t>(Command);
  const std::span<shared_line> lines = lines_;
  const std::span<wave_line> this_wave_lines = std::span(wave_lines_).subspan(wave * lines.size());
  const u64 epoch = epoch_;
  u64 race_mask = 0;
  for (const auto [line_index, bytes] : footprint.lines) {
    if (line_index >= lines.size()) continue;
    shared_line& line = lines[line_index];
    wave_line& this_wave = this_wave_lines[line_index];
    if (line.epoch != epoch) line = {epoch, line.written};
    if (this_wave.epoch != epoch) this_wave = {epoch};
    const auto get_other_waves_mask = [&](std::size_t k) {
      return line.by_multiple[k] | (line.by_any[k] & ~this_wave.by_wave[k]);
    };
    race_mask |= bytes & ((is_conflict(Command, 0) ? get_other_waves_mask(0) : 0) | get_other_waves_mask(1) |
                          (is_conflict(Command, 2) ? get_other_waves_mask(2) : 0));
    line.by_multiple[kind] |= bytes & get_other_waves_mask(kind);
    line.by_any[kind] |= bytes;
    this_wave.by_wave[kind] |= bytes;
    if (is_read && (bytes & ~line.written) != 0) never_written_.push_back({line_index, bytes & ~line.written});
    if (Command != lane_command::load) line.written |= bytes;
  }
  return (race_mask != 0 && !may_hold_lock_ ? get_finding_bit(finding_kind::lds_race) : 0) |
         (never_written_.empty() ? 0 : get_finding_bit(finding_kind::uninitialised_read));
}

std::optional<finding> lds_shadow::find_race(lane_command command, u32 address, unsigned size, unsigned wave) const {
  constexpr std::array verbs{"read", "wrote", "did an atomic on"};
  std::optional<finding> result;
  for_each_line(address, size, [&](lds_line_mask line_mask) {
    for (unsigned other = 0; other < wave_count_ && !result; ++other) {
      const wave_line& other_wave = wave_lines_[other * lines_.size() + line_mask.line];
      for (std::size_t kind = 0; kind < verbs.size(); ++kind) {
        const u64 overlap = line_mask.bytes & other_wave.by_wave.at(kind);
        if (other == wave || other_wave.epoch != epoch_ || overlap == 0 || !is_conflict(command, kind)) continue;
        result = {finding_kind::lds_race,
                  fmt::format("{} at byte {} of the LDS; wave {} {} byte {}, with no barrier between",
                              describe_access(command, size), address, other, verbs.at(kind),
                              line_mask.line * lds_line_bytes + static_cast<unsigned>(std::countr_zero(overlap)))};
      }
    }
  });
  return result;
}

std::optional<finding> lds_shadow::find_violation(finding_kind suspected_kind, const lane_request& request,
                                                  lane_mask lanes, unsigned wave) const {
  for (const unsigned lane : lanes_of(lanes)) {
    for (unsigned element = 0; element < request.elements; ++element) {
      const auto address = static_cast<u32>(get_element_address(request, segment::group, lane, element));
      std::optional<finding> result;
      if (u64{address} + request.size > bytes_) {
        if (suspected_kind == finding_kind::out_of_bounds)
          result = make_out_of_bounds_finding(request.command, lane, request.size, static_cast<i32>(address), "the LDS",
                                              bytes_);
      } else if (suspected_kind == finding_kind::lds_race) {
        result = find_race(request.command, address, request.size, wave);
      } else if (suspected_kind == finding_kind::uninitialised_read) {
        int unwritten_count = 0;
        for_each_line(address, request.size, [&](lds_line_mask line_mask) {
          for (const lds_line_mask& unwritten_line : never_written_)
            unwritten_count +=
                unwritten_line.line == line_mask.line ? std::popcount(unwritten_line.bytes & line_mask.bytes) : 0;
        });
        if (unwritten_count == request.size)
          result = make_uninitialised_finding(request.command, lane, request.size, address, "the LDS");
      }
      if (!result) continue;
      result->lane = lane;
      return result;
    }
  }
  return std::nullopt;
}

}  // namespace wave64
