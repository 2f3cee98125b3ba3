// A memory with the demands of DRAM controller models and of platforms that have a bus lock of their own.
#pragma once

#include <optional>

#include <wave64/tests/support/phased_memory.h>
#include <wave64/tlm/bus_config.h>

namespace wave64::test {

/// A transaction with `keeps_lock` blocks other owners until this owner sends one without it.
struct platform_lock_extension : ::tlm::tlm_extension<platform_lock_extension> {
  unsigned owner = 0;
  bool keeps_lock = false;

  tlm_extension_base* clone() const override { return new platform_lock_extension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const platform_lock_extension&>(other);
  }
};

/// It denies DMI, calls wait() in `b_transport`, and fails the test on a transaction that `limits` do not allow.
class strict_memory : public phased_memory {
public:
  bus_config limits;
  std::optional<unsigned> lock_owner;
  std::function<void(const ::tlm::tlm_generic_payload&)> on_request;

  strict_memory(const sc_core::sc_module_name& name, std::size_t size) : phased_memory(name, size) {
    max_jitter_ns = 30;
    socket.register_b_transport(this, &strict_memory::b_transport);
  }

private:
  void check_request(const ::tlm::tlm_generic_payload& payload, bool is_blocking) override {
    const u64 address = payload.get_address();
    const u64 length = payload.get_data_length();
    if (limits.aligned_bursts) require_aligned_burst(payload);
    EXPECT_EQ((address | length) % limits.min_burst_bytes, 0U) << length << " bytes at " << address;
    EXPECT_EQ(address / limits.max_burst_bytes, (address + length - 1) / limits.max_burst_bytes) << length;
    EXPECT_EQ(payload.get_streaming_width(), length);
    EXPECT_TRUE(payload.has_mm());
    EXPECT_TRUE(is_blocking || limits.min_burst_bytes > 1 || payload.get_byte_enable_ptr() == nullptr);
    if (on_request) on_request(payload);
  }

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    check_request(payload, true);
    wait(std::exchange(delay, sc_core::SC_ZERO_TIME) + interval);
    const auto* const lock = payload.get_extension<platform_lock_extension>();
    while (lock_owner && (lock == nullptr || lock->owner != lock_owner)) wait(unlocked_);
    lock_owner = lock != nullptr && lock->keeps_lock ? std::optional(lock->owner) : std::nullopt;
    unlocked_.notify(sc_core::SC_ZERO_TIME);
    access_bytes(payload);
  }

  sc_core::sc_event unlocked_;
};

}  // namespace wave64::test
