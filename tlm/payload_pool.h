// A TLM memory manager that reuses payloads, to avoid an allocation per transaction.
#pragma once

#include <memory>
#include <vector>

#include <tlm>

namespace wave64 {

/// `Payload` is `tlm_generic_payload` or a class derived from it. The pool must outlive its payloads.
template <class Payload>
class payload_pool : private ::tlm::tlm_mm_interface {
public:
  struct releaser {
    void operator()(Payload* payload) const { payload->release(); }
  };
  /// Holds one reference. The payload returns to the pool when the last one is released.
  using handle = std::unique_ptr<Payload, releaser>;

  handle acquire() {
    if (free_list_.empty()) {
      free_list_.push_back(payloads_.emplace_back(std::make_unique<Payload>()).get());
      free_list_.back()->set_mm(this);
    }
    handle payload(free_list_.back());
    free_list_.pop_back();
    payload->acquire();
    return payload;
  }

  std::size_t allocated() const { return payloads_.size(); }

private:
  void free(::tlm::tlm_generic_payload* payload) override {
    payload->reset();
    free_list_.push_back(static_cast<Payload*>(payload));
  }

  std::vector<std::unique_ptr<Payload>> payloads_;
  std::vector<Payload*> free_list_;
};

}  // namespace wave64
