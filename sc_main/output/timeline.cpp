#include <utility>

#include <fmt/core.h>

#include <wave64/platform/os/output_files.h>
#include <wave64/sc_main/output/report.h>
#include <wave64/sc_main/output/timeline.h>

namespace wave64 {
namespace {

/// The queues are process 0, and compute unit n is process n + 1.
constexpr unsigned queue_process = 0;

double to_microseconds(const sc_core::sc_time& time) { return time.to_seconds() * 1e6; }

std::string format_slice_fields(unsigned process, unsigned thread, const sc_core::sc_time& start,
                                const sc_core::sc_time& end) {
  return fmt::format(R"("ph":"X","pid":{},"tid":{},"ts":{:.6f},"dur":{:.6f})", process, thread, to_microseconds(start),
                     to_microseconds(end - start));
}

}  // namespace

timeline::timeline(const std::filesystem::path& path) : file_(path, is_stream(path) ? std::ios::app : std::ios::out) {
  file_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
}

void timeline::write_event(const std::string& fields) {
  file_ << (event_count_++ == 0 ? "\n{" : ",\n{") << fields << '}';
}

bool timeline::flush() {
  constexpr std::string_view trailer = "\n]}\n";
  file_ << trailer << std::flush;
  const bool written = file_.good();
  // A pipe is not seekable, and has already received a complete document.
  if (file_.tellp() > 0) file_.seekp(-static_cast<std::streamoff>(trailer.size()), std::ios::cur);
  return written;
}

bool timeline::check_capacity() {
  if (event_count_ >= max_events && !std::exchange(is_full_, true)) {
    report(fmt::format("--timeline: waves and transactions after the first {} events are omitted", max_events));
  }
  return !is_full_;
}

void timeline::register_track(unsigned process, unsigned thread) {
  if (!tracks_.emplace(process, thread).second) return;
  const auto write_name_event = [&](std::string_view kind, const std::string& text) {
    write_event(fmt::format(R"("ph":"M","pid":{},"tid":{},"name":"{}_name","args":{{"name":"{}"}})", process, thread,
                            kind, text));
  };
  const bool is_queue = process == queue_process;
  write_name_event("process", is_queue ? "queues" : fmt::format("compute unit {}", process - 1));
  write_name_event("thread", fmt::format("{} {}", is_queue ? "queue" : "wave slot", thread));
}

void timeline::dispatch_ended(const dispatch_record& record) {
  register_track(queue_process, record.queue);
  write_event(
      fmt::format(R"({},"cat":"queue","name":"dispatch {}","args":{{"kernel_object":"{:#x}","waves":{},"bound":"{}"}})",
                  format_slice_fields(queue_process, record.queue, record.start, record.end), record.packet_index,
                  record.kernel_object, record.counts.waves,
                  record.timing ? format_bottleneck(*record.timing, record.counts.cycles) : "unknown"));
}

void timeline::dma_packet_started(const sc_core::sc_time& time, unsigned queue, u64 /*index*/,
                                  array_view<const u32> packet) {
  register_track(queue_process, queue);
  write_event(fmt::format(R"({},"cat":"queue","name":"DMA packet","args":{{"header":"{:#x}"}})",
                          format_slice_fields(queue_process, queue, time, time), packet.front()));
}

void timeline::wave_ended(const wave_span& lifetime) {
  if (!check_capacity()) return;
  register_track(lifetime.compute_unit + 1, lifetime.slot);
  write_event(fmt::format(R"({},"cat":"wave","name":"wave {}","args":{{"dispatch":{}}})",
                          format_slice_fields(lifetime.compute_unit + 1, lifetime.slot, lifetime.start, lifetime.end),
                          lifetime.origin.wave, lifetime.origin.dispatch));
}

/// A wave's transactions overlap, so each is a pair of asynchronous events.
void timeline::transaction_ended(const wave_span& span, std::string_view mnemonic, lane_mask lanes) {
  if (!check_capacity()) return;
  const std::string common = fmt::format(R"("cat":"transaction","name":"{}","id":{},"pid":{},"tid":{})", mnemonic,
                                         event_count_, span.compute_unit + 1, span.slot);
  write_event(fmt::format(R"({},"ph":"b","ts":{:.6f},"args":{{"wave":{},"pc":"{:#x}","lanes":"{:#x}"}})", common,
                          to_microseconds(span.start), span.origin.wave, span.origin.pc, lanes));
  write_event(fmt::format(R"({},"ph":"e","ts":{:.6f})", common, to_microseconds(span.end)));
}

}  // namespace wave64
