// What the GPU's memory transactions carry beyond the base protocol. A target may ignore all of it.
#pragma once

#include <functional>

#include <tlm>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

enum class transaction_kind : u8 { data, instruction, page_table };

struct bus_requester {
  /// The address space that the access was made in, or whose page tables it reads.
  address_space_id address_space = 0;
  transaction_kind kind = transaction_kind::data;
};

/// On every transaction and DMI request, for an IOMMU.
struct requester_extension : ::tlm::tlm_extension<requester_extension>, bus_requester {
  u32 requester_id = 0;  ///< `bus_config::requester_id`

  tlm_extension_base* clone() const override { return new requester_extension(*this); }
  void copy_from(const tlm_extension_base& other) override { *this = static_cast<const requester_extension&>(other); }
};

/// On the read and the write of an atomic that is issued without DMI. The read requests that the target block other
/// initiators' accesses to the word until the write.
struct bus_lock_extension : ::tlm::tlm_extension<bus_lock_extension> {
  tlm_extension_base* clone() const override { return new bus_lock_extension; }
  void copy_from(const tlm_extension_base& /*other*/) override {}
};

/// Each `acquire` is a read. Exactly one `release` follows it: the write or, if the atomic is abandoned, another read.
enum class bus_lock_action : u8 { acquire, release };

/// Must call `send` once, which passes the payload to `b_transport`. It runs in a thread, and may `wait()`. Payloads
/// are reused, so remove any extension before returning.
using bus_lock_hook =
    std::function<void(::tlm::tlm_generic_payload& payload, bus_lock_action action, const std::function<void()>& send)>;

}  // namespace wave64
