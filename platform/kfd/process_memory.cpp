#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <wave64/platform/kfd/process_memory.h>

namespace wave64::kfd {
namespace {

constexpr u64 last_bus_address = ~u64{0};

}  // namespace

/// The kernel compares a futex word, or atomically adds 0 to it, and returns EFAULT if the access faults.
bool is_host_page_accessible(u64 address, bool is_write) {
  const u64 page = address & ~(host_page_bytes - 1);
  u32 unused = 0;
  const long result = is_write ? ::syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, page,
                                           FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0x7ff))
                               : ::syscall(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &unused, 0);
  return result >= 0 || errno != EFAULT;
}

bool is_host_range_mapped(u64 address, u64 bytes) {
  return ::msync(reinterpret_cast<void*>(address), bytes, MS_ASYNC) == 0;
}

process_memory::process_memory(const sc_core::sc_module_name& name, validator validate_access)
    : sc_module(name), validate_access_(std::move(validate_access)) {
  socket.bind(*this);
}

void process_memory::invalidate() { socket->invalidate_direct_mem_ptr(0, last_bus_address); }

/// Reached only by accesses for which DMI was denied.
void process_memory::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

bool process_memory::get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
  const u64 address = payload.get_address();
  if (!validate_access_(address, payload.is_write())) {
    dmi.allow_read_write();
    dmi.set_start_address(address);
    dmi.set_end_address(address);
    return false;
  }
  // A null DMI pointer denotes a denial, so page 0 is excluded.
  dmi.set_dmi_ptr(reinterpret_cast<unsigned char*>(host_page_bytes));
  dmi.set_start_address(host_page_bytes);
  dmi.set_end_address(last_bus_address);
  dmi.set_granted_access(payload.is_write() ? ::tlm::tlm_dmi::DMI_ACCESS_READ_WRITE : ::tlm::tlm_dmi::DMI_ACCESS_READ);
  return true;
}

}  // namespace wave64::kfd
