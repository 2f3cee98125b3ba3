#pragma once

#include <memory>

#include <wave64/models/gpu.h>
#include <wave64/platform/bus.h>
#include <wave64/platform/protocol_checker.h>

namespace wave64 {

/// Binds both of a GPU's sockets to a bus, through protocol checkers if `check_protocol`.
class gpu_attachment {
public:
  gpu_attachment(gpu<>& device, bus& interconnect, u64 register_base, bool check_protocol) {
    if (check_protocol) {
      register_checker_ = std::make_unique<protocol_checker<>>("register_checker");
      memory_checker_ = std::make_unique<protocol_checker<>>("memory_checker");
      register_checker_->to_target.bind(device.registers);
      device.memory.bind(memory_checker_->from_initiator);
    }
    interconnect.map(register_base, WAVE64_REGISTER_BYTES,
                     check_protocol ? register_checker_->from_initiator : device.registers);
    (check_protocol ? memory_checker_->to_target : device.memory).bind(interconnect.initiators);
  }

private:
  std::unique_ptr<protocol_checker<>> register_checker_;
  std::unique_ptr<protocol_checker<>> memory_checker_;
};

}  // namespace wave64
