// Memory accesses issued by a queue: to its ring, its signals and DMA buffers.
#pragma once

#include <atomic>
#include <concepts>
#include <span>

#include <wave64/models/control/queue_report.h>
#include <wave64/models/memory/dma_port.h>
#include <wave64/tlm/linear_memory.h>

namespace wave64 {

/// Aborts the current step. The command processor catches the exception and stops the queue.
[[noreturn]] inline void stop_queue(u32 cause) {
  queue_stop stop;
  stop.cause = cause;
  throw stop;
}

constexpr u64 combine_dwords(u32 low, u32 high) { return u64{high} << 32 | low; }

/// A failed access stops the queue. `load`, `store` and `add` are atomic with respect to host threads if the memory
/// grants DMI.
class queue_memory {
public:
  queue_memory(linear_memory_if& port, address_space_id space, sc_core::sc_time& delay)
      : port_(&port), space_(space), delay_(&delay) {}

  queue_memory with_address_space(address_space_id space) const { return {*port_, space, *delay_}; }

  void read(u64 address, std::span<std::byte> bytes, access_kind kind = access_kind::read);
  void write(u64 address, std::span<const std::byte> bytes, access_kind kind = access_kind::write);
  /// Goes through `timed_port` unless that is null.
  void transfer(dma_port* timed_port, lane_command command, u64 address, std::span<std::byte> bytes);

  template <class T>
  T read(u64 address, access_kind kind = access_kind::read) {
    T value;
    read(address, std::as_writable_bytes(std::span(&value, 1)), kind);
    return value;
  }

  template <std::integral T>
  T load(u64 address) {
    T* word = get_host_pointer<T>(address, access_kind::read);
    return word != nullptr ? std::atomic_ref(*word).load(std::memory_order_acquire) : read<T>(address);
  }

  template <std::integral T>
  void store(u64 address, T value) {
    if (T* word = get_host_pointer<T>(address, access_kind::write)) {
      std::atomic_ref(*word).store(value, std::memory_order_release);
    } else {
      write(address, std::as_bytes(std::span(&value, 1)));
    }
  }

  void add(u64 address, u64 addend);

private:
  template <class T>
  T* get_host_pointer(u64 address, access_kind kind) {
    return static_cast<T*>(get_host_pointer(address, sizeof(T), kind));
  }
  void* get_host_pointer(u64 address, u64 size, access_kind kind);

  linear_memory_if* port_;
  address_space_id space_;
  sc_core::sc_time* delay_;
};

}  // namespace wave64
