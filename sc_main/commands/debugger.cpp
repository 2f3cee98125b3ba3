#include <map>

#include <fmt/core.h>

#include <wave64/models/isa/disassembler.h>
#include <wave64/models/memory/page_table.h>
#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/sc_main/commands/debugger.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/output/format_plural.h>
#include <wave64/sc_main/output/report.h>

namespace wave64 {
namespace {

/// Both `sort` and the mangled name match `void library::sort<int>(int*)`.
bool matches_kernel_name(std::string_view kernel, const std::string& requested) {
  constexpr std::string_view anonymous_namespace = "(anonymous namespace)";
  if (kernel == demangle(requested)) return true;
  if (const std::size_t position = kernel.find(anonymous_namespace);
      position < kernel.find('<') && position == kernel.find('('))
    kernel.remove_prefix(position + anonymous_namespace.size());
  kernel = kernel.substr(0, kernel.find_first_of("<("));
  return kernel == requested || kernel.ends_with(" " + requested) || kernel.ends_with("::" + requested);
}

}  // namespace

debugger::debugger(debug_options options, std::ostream& trace) : options_(std::move(options)) {
  if (options_.check) checker_.emplace([this](const finding& found) { report_finding(found); });
  if (!options_.traces_instructions()) return;
  // Tracing is slow, and Ctrl-C would wait for it.
  const auto should_trace = [this](const std::string& kernel) {
    return !deferred_signal_guard::is_pending() &&
           (options_.kernel.empty() || matches_kernel_name(kernel, options_.kernel));
  };
  trace_.emplace(
      trace, [this](u64 descriptor) { return escape_control_chars(find_code(descriptor).get_kernel_name(descriptor)); },
      trace_filter{should_trace, options_.workgroup, options_.wave});
}

gpu_config debugger::attach(gpu_config config) {
  target_ = config.cu.target;
  if (checker_) config.cu.observers.push_back(&*checker_);
  if (trace_) config.cu.observers.push_back(&*trace_);
  return config;
}

u64 debugger::get_guard_bytes(u64 bytes) const { return checker_ ? -bytes % WAVE64_PAGE_BYTES + WAVE64_PAGE_BYTES : 0; }

void debugger::add_buffer(u64 address, u64 bytes, std::string name) {
  if (checker_) checker_->buffers.add(address, bytes, get_guard_bytes(bytes), std::move(name));
}

void debugger::remove_buffer(u64 address) {
  if (checker_) checker_->buffers.remove(address);
}

std::string debugger::format_location(const instruction_location& location) const {
  std::string text = find_code(location.pc).format_location(location.pc);
  if (location.words == std::array<u32, 2>{}) return text;
  return fmt::format("`{}` at {}", isa::disassemble(target_, location.words).text, text);
}

void debugger::report_finding(const finding& found) const {
  const auto [x, y, z] = found.workgroup;
  report(fmt::format(
      "{}: {}\n  in {}{}\n  by kernel {}, work-group ({}, {}, {}), wave {}, lane {}", to_string(found.kind), found.what,
      format_location(found.location), found.cause ? "\n  after " + format_location(*found.cause) : "",
      find_code(found.kernel_object).get_kernel_name(found.kernel_object), x, y, z, found.wave, found.lane));
}

bool debugger::report_summary() const {
  if (trace_ && !trace_->has_traced()) report("--trace: no wave matched, so the trace has no instructions");
  if (!checker_ || checker_->findings() == 0) return false;
  report(fmt::format("--check: {}", format_plural(checker_->findings(), "finding")));
  return true;
}

void debugger::report_waves(std::span<const wave_location> waves) const {
  std::map<u64, std::string> waves_by_pc;
  for (const wave_location& location : waves) {
    const auto [x, y, z] = location.workgroup;
    waves_by_pc[location.pc] += fmt::format(" {},{},{}/{}", x, y, z, location.wave);
  }
  std::string text = fmt::format("interrupted, with {} on the GPU", format_plural(waves.size(), "wave"));
  for (const auto& [pc, names] : waves_by_pc)
    text += fmt::format("\n  next is {} for\n   {}", format_location({pc, find_code(pc).read_instruction_words(pc)}),
                        names);
  report(text);
}

}  // namespace wave64
