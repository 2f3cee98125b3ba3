#include <bit>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <wave64/models/control/local_clock.h>
#include <wave64/platform/advance_time.h>
#include <wave64/platform/bus_access.h>
#include <wave64/platform/qemu/gpu_function.h>

namespace wave64::qemu {
namespace {

using namespace std::chrono_literals;

/// The guest's next access waits for at most about this long.
constexpr auto host_time_slice = 300us;
/// A write that starts work on the kernel's rings returns once that is done, or after this long. The guest's CPU is
/// stalled meanwhile, so the driver's short polling loops cannot time out, however slow the host is.
constexpr auto max_write_latency = 1s;
/// In approximately timed mode, a busy GPU takes milliseconds of host time for this.
constexpr double step_nanoseconds = 250;

sc_core::sc_time get_next_step() {
  return sc_core::sc_time_to_pending_activity() + sc_core::sc_time(step_nanoseconds, sc_core::SC_NS);
}

}  // namespace

gpu_function::gpu_function(const sc_core::sc_module_name& name, const gpu_config& config)
    : sc_module(name), gpu("gpu", config), vram_file_(::memfd_create("wave64-vram", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  // QEMU maps the whole BAR. The seal keeps a peer from truncating the file under this mapping.
  const u64 bar_bytes = std::bit_ceil(config.memory_bytes);
  if (::ftruncate(vram_file_.fd(), static_cast<off_t>(bar_bytes)) != 0 ||
      ::fcntl(vram_file_.fd(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw_file_error("create", "the memory file for VRAM");
  }
  void* const mapping = ::mmap(nullptr, config.memory_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, vram_file_.fd(), 0);
  if (mapping == MAP_FAILED) throw_file_error("map", "the memory file for VRAM");
  vram_bytes_ = {static_cast<std::byte*>(mapping), config.memory_bytes};
  vram_.map(0, vram_bytes_, true);

  config_socket_.bind(gpu.configuration);
  vram_socket_.bind(gpu.vram_bar);
  doorbell_socket_.bind(gpu.doorbell_bar);
  register_socket_.bind(gpu.register_bar);
  gpu.vram.bind(vram_.socket);
  gpu.dma.bind(guest_ram_.socket);
  msi_socket_.bind(static_cast<blocking_target&>(*this));
  gpu.msi.bind(msi_socket_);
}

gpu_function::~gpu_function() { ::munmap(vram_bytes_.data(), vram_bytes_.size()); }

// Time

void gpu_function::start() {
  if (!sc_core::sc_start_of_simulation_invoked()) advance_time(sc_core::SC_ZERO_TIME);
}

std::chrono::nanoseconds gpu_function::get_clock_lag() const {
  return host_clock::now() - epoch_ - clock_offset_ - std::chrono::nanoseconds(to_timestamp(sc_core::sc_time_stamp()));
}

simulation_state gpu_function::simulate() {
  start();
  const host_clock::time_point deadline = host_clock::now() + host_time_slice;
  while (sc_core::sc_pending_activity()) {
    if (pending_msi_ || host_clock::now() >= deadline) return simulation_state::busy;
    const sc_core::sc_time lag(static_cast<double>(std::max(get_clock_lag(), 0ns).count()), sc_core::SC_NS);
    if (sc_core::sc_time_to_pending_activity() > lag) return simulation_state::ahead_of_host;
    advance_time(get_next_step(), sc_core::SC_EXIT_ON_STARVATION);
  }
  return simulation_state::idle;
}

// Accesses

bar_description gpu_function::get_bar(unsigned bar_index) const {
  const auto bar = static_cast<pci_bar>(bar_index);
  if (bar_index >= bar_count || (bar != pci_bar::vram && bar != pci_bar::doorbells && bar != pci_bar::registers)) return {};
  return {gpu.get_bar(bar).size, bar == pci_bar::vram ? vram_file_.fd() : -1};
}

gpu_function::initiator_socket* gpu_function::find_bar_socket(unsigned bar_index) {
  if (get_bar(bar_index).size == 0) return nullptr;
  const auto bar = static_cast<pci_bar>(bar_index);
  return bar == pci_bar::vram ? &vram_socket_ : bar == pci_bar::doorbells ? &doorbell_socket_ : &register_socket_;
}

bool gpu_function::transport(initiator_socket* socket, ::tlm::tlm_command command, u64 offset, std::span<std::byte> bytes) {
  start();
  if (socket == nullptr || bytes.empty()) return false;
  clock_offset_ += std::max(get_clock_lag(), 0ns);
  gpu.set_clock_offset(static_cast<u64>(clock_offset_.count()));
  ::tlm::tlm_generic_payload payload;
  initialize_payload(payload, command, offset, bytes.data(), static_cast<unsigned>(bytes.size()));
  sc_core::sc_time delay;
  (*socket)->b_transport(payload, delay);
  return payload.is_response_ok();
}

void gpu_function::read(initiator_socket* socket, u64 offset, std::span<std::byte> bytes) {
  if (!transport(socket, ::tlm::TLM_READ_COMMAND, offset, bytes)) std::ranges::fill(bytes, std::byte{0xff});
}

void gpu_function::write(initiator_socket* socket, u64 offset, std::span<const std::byte> bytes) {
  // A write only reads the payload's data.
  transport(socket, ::tlm::TLM_WRITE_COMMAND, offset, {const_cast<std::byte*>(bytes.data()), bytes.size()});
}

void gpu_function::read_config(u64 offset, std::span<std::byte> bytes) { read(&config_socket_, offset, bytes); }
void gpu_function::write_config(u64 offset, std::span<const std::byte> bytes) { write(&config_socket_, offset, bytes); }

void gpu_function::read_bar(unsigned bar_index, u64 offset, std::span<std::byte> bytes) {
  read(find_bar_socket(bar_index), offset, bytes);
}

void gpu_function::write_bar(unsigned bar_index, u64 offset, std::span<const std::byte> bytes) {
  // Work that outlasted an earlier write delays no later one.
  const bool was_pending = gpu.has_pending_kernel_work();
  write(find_bar_socket(bar_index), offset, bytes);
  const host_clock::time_point deadline = host_clock::now() + max_write_latency;
  while (!was_pending && gpu.has_pending_kernel_work() && sc_core::sc_pending_activity() && host_clock::now() < deadline)
    advance_time(get_next_step(), sc_core::SC_EXIT_ON_STARVATION);
}

void gpu_function::reset() {
  start();
  gpu.reset();
  pending_msi_.reset();
}

void gpu_function::power_cycle() {
  reset();
  ::madvise(vram_bytes_.data(), vram_bytes_.size(), MADV_REMOVE);
}

bool gpu_function::map_guest_memory(u64 address, std::span<std::byte> bytes, bool is_writable) {
  return guest_ram_.map(address, bytes, is_writable);
}

void gpu_function::unmap_guest_memory(u64 address, u64 size) {
  start();
  guest_ram_.unmap(address, size);
}

void gpu_function::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  msi_write message{payload.get_address()};
  std::memcpy(&message.data, payload.get_data_ptr(), sizeof message.data);
  // There is one vector, so a pending message already covers this one.
  pending_msi_ = message;
  payload.set_response_status(::tlm::TLM_OK_RESPONSE);
}

}  // namespace wave64::qemu
