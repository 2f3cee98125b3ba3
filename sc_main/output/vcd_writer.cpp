#include <cmath>

#include <fmt/core.h>

#include <wave64/sc_main/output/vcd_writer.h>

namespace wave64 {
namespace {

struct vcd_signal {
  char code;
  std::string_view name;
  u32 timing_signals::* member;
};
constexpr std::array<vcd_signal, 4> vcd_signals{{{'w', "resident_waves", &timing_signals::resident_waves},
                                                 {'r', "lane_requests", &timing_signals::lane_requests},
                                                 {'l', "l1_misses", &timing_signals::l1_misses},
                                                 {'m', "l2_misses", &timing_signals::l2_misses}}};

}  // namespace

vcd_writer::vcd_writer(const std::filesystem::path& path) : file_(path, std::ios::app) {
  file_ << "$timescale 1 ps $end\n$scope module gpu $end\n$var wire 1 i interrupt $end\n";
  for (const vcd_signal& entry : vcd_signals)
    file_ << fmt::format("$var integer 32 {} {} $end\n", entry.code, entry.name);
  file_ << "$upscope $end\n$enddefinitions $end\n#0\n0i\n";
  for (const vcd_signal& entry : vcd_signals) file_ << "b0 " << entry.code << '\n';
}

void vcd_writer::write_timestamp(const sc_core::sc_time& time) {
  const auto picoseconds = static_cast<u64>(std::llround(time.to_seconds() * 1e12));
  if (picoseconds > picoseconds_) file_ << '#' << (picoseconds_ = picoseconds) << '\n';
}

void vcd_writer::interrupt_changed(const sc_core::sc_time& time, bool level) {
  write_timestamp(time);
  file_ << level << "i\n";
}

void vcd_writer::signals_changed(const sc_core::sc_time& time, const timing_signals& signals) {
  write_timestamp(time);
  for (const vcd_signal& entry : vcd_signals) {
    if (signals.*entry.member != last_.*entry.member)
      file_ << fmt::format("b{:b} {}\n", signals.*entry.member, entry.code);
  }
  last_ = signals;
}

}  // namespace wave64
