// SystemC processes share the host's floating-point control register. Waves require its default state, and external
// code requires its state to be preserved.
#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace wave64 {

class float_guard {
public:
  /// For the scope's lifetime, the register has the model's state if `is_model_mode`, and the host's otherwise.
  class scope {
  public:
    scope(float_guard& guard, bool is_model_mode) : guard_(guard), was_model_mode_(guard.is_model_mode_) {
      guard.set_mode(is_model_mode);
    }
    ~scope() { guard_.set_mode(was_model_mode_); }
    scope(const scope&) = delete;
    scope& operator=(const scope&) = delete;

  private:
    float_guard& guard_;
    bool was_model_mode_;
  };

  [[nodiscard]] scope enter_model() { return {*this, true}; }
  [[nodiscard]] scope leave_model() { return {*this, false}; }

private:
  void set_mode(bool is_model_mode) {
    if (is_model_mode == is_model_mode_) return;
    is_model_mode_ = is_model_mode;
#if defined(__x86_64__)
    // <cfenv> also saves the x87 state, which takes longer than executing a short work-group.
    constexpr unsigned flags = _MM_EXCEPT_MASK;
    constexpr unsigned default_control = _MM_MASK_MASK;
    if (is_model_mode) host_state_ = _mm_getcsr();
    if ((host_state_ & ~flags) != default_control) _mm_setcsr(is_model_mode ? default_control : host_state_);
  }
  unsigned host_state_ = 0;
#else
    if (is_model_mode) std::fegetenv(&host_state_);
    std::fesetenv(is_model_mode ? FE_DFL_ENV : &host_state_);
  }
  std::fenv_t host_state_{};
#endif
  bool is_model_mode_ = false;
};

}  // namespace wave64
