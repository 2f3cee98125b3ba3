// One Verilated unit as an rtl_model. Compiled at run time, after the unit's code and the WAVE64_ macros that
// describe its ports.
#include <cstring>
#include <utility>

#include "context.h"

namespace wave64::cosim {
namespace {

class verilated_unit final : public rtl_model {
public:
  explicit verilated_unit(verilated_context& context) : context_(context), unit_(&context.simulation, WAVE64_NAME) {
#define WAVE64_TIE_LOW(port) std::memset(&unit_.port, 0, sizeof unit_.port);
    WAVE64_UNUSED_INPUTS(WAVE64_TIE_LOW)
#if VM_TRACE
    if (!context.waves) context.waves = std::make_shared<VerilatedFstC>();
    unit_.trace(context.waves.get(), 99);
#endif
  }

  ~verilated_unit() override { Verilated::threadContextp(&context_.simulation); }

  unit_shape shape() const override { return WAVE64_SHAPE; }

  void cycle(unit_pins& pins) override {
#define WAVE64_DRIVE(port, pin) std::memcpy(&unit_.port, &pins.pin, sizeof unit_.port);
#define WAVE64_SAMPLE(port, pin) std::memcpy(&pins.pin, &unit_.port, sizeof unit_.port);
    const std::uint64_t start = 10 * context_.cycles++;
    active_context = &context_;
    WAVE64_INPUTS(WAVE64_DRIVE)
    evaluate_with_clock(0, start);
    if (VL_UNLIKELY(!is_powered_up_)) apply_reset_edge();
    WAVE64_OUTPUTS(WAVE64_SAMPLE)
    evaluate_with_clock(1, start + 5);
  }

  void run_final_blocks() override {
    Verilated::threadContextp(&context_.simulation);
    active_context = &context_;
    unit_.final();
  }

private:
  /// In a four-state simulator the first reset is a falling edge from X, which asynchronous resets need. A two-state
  /// simulator has that edge only after `rst_n` was high, so reports about the random state until then are suppressed.
  void apply_reset_edge() {
    is_powered_up_ = true;
    const CData reset_level = std::exchange(unit_.WAVE64_RESET, 1);
    are_reports_suppressed = true;
    unit_.eval();
    are_reports_suppressed = false;
    unit_.WAVE64_RESET = reset_level;
    unit_.eval();
  }

  void evaluate_with_clock(CData clock, std::uint64_t time) {
    unit_.WAVE64_CLOCK = clock;
    context_.simulation.time(time);
    unit_.eval();
#if VM_TRACE
    if (context_.waves->isOpen()) context_.waves->dump(time);
#endif
  }

  verilated_context& context_;
  WAVE64_CLASS unit_;
  bool is_powered_up_ = false;
};

}  // namespace

WAVE64_EXPORT rtl_model* WAVE64_FACTORY(rtl_context& context) {
  auto& verilated = static_cast<verilated_context&>(context);
  Verilated::threadContextp(&verilated.simulation);
  active_context = &context;
  // Registers start at random, so that a missing reset shows, and the same in every run with this seed.
  verilated.simulation.randReset(2);
  verilated.simulation.randSeed(verilated.verilator_seed);
  return new verilated_unit(verilated);
}

}  // namespace wave64::cosim
