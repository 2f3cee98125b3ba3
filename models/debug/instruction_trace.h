// The instruction lines of --trace. docs/debugging.md describes them.
#pragma once

#include <iosfwd>
#include <optional>

#include <wave64/models/debug/instruction_observer.h>

namespace wave64 {

/// Each field that is set restricts the trace.
struct trace_filter {
  std::function<bool(const std::string& name)> kernel;
  std::optional<std::array<u32, 3>> workgroup;
  std::optional<u32> wave;
};

class instruction_trace final : public instruction_observer {
public:
  using kernel_namer = std::function<std::string(u64 descriptor_address)>;

  instruction_trace(std::ostream& out, kernel_namer get_kernel_name, trace_filter filter)
      : out_(out), get_kernel_name_(std::move(get_kernel_name)), filter_(std::move(filter)) {}

  bool has_traced() const { return logged_dispatch_id_.has_value(); }

private:
  bool wants(const observed_wave& wave) override;
  void executed(const observed_wave& wave, const executed_instruction& instruction) override;

  std::ostream& out_;
  kernel_namer get_kernel_name_;
  trace_filter filter_;
  std::optional<u32> kernel_dispatch_id_;  // The dispatch that `kernel_name_` belongs to
  std::string kernel_name_;
  std::optional<u32> logged_dispatch_id_;
};

}  // namespace wave64
