// The process's buffer objects, and its address space on the GPU.
#pragma once

#include <array>
#include <cstring>
#include <linux/kfd_ioctl.h>
#include <map>
#include <mutex>
#include <set>

#include <wave64/platform/kfd/interval_index.h>
#include <wave64/platform/kfd/process_memory.h>
#include <wave64/platform/kfd/shared_file.h>
#include <wave64/platform/machine.h>

namespace wave64::kfd {

/// Methods run on the GPU thread unless stated otherwise, and may throw ioctl_error.
class gpu_memory {
public:
  gpu_memory(machine& host, shared_file& file);

  const wave64_space& get_address_space() const { return space_; }
  const shared_file::region& get_doorbells() const { return doorbells_; }
  u64 get_free_vram() const { return machine_.gpu.config().memory_bytes - vram_in_use_; }

  void allocate(kfd_ioctl_alloc_memory_of_gpu_args& request);
  void release(u64 handle);
  void map(u64 handle);
  void unmap(u64 handle);
  /// Returns the object's region of the shared file. A pinned object cannot be released.
  shared_file::region pin(u64 handle);
  /// Objects in the 4 GiB from `address` are scratch memory, which kernels access sparsely.
  void set_scratch_base(u64 address) { scratch_base_ = address; }

  /// The host bytes from GPU address `address` to the end of the object mapped there. Empty if it is unmapped.
  std::span<std::byte> get_host_bytes(u64 address);

  template <class T>
  std::optional<T> read(u64 address) {
    const std::span<std::byte> bytes = get_host_bytes(address);
    if (bytes.size() < sizeof(T)) return std::nullopt;
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  /// Whether any byte of this host range is mapped for the GPU. Thread-safe.
  bool overlaps_user_memory(u64 address, u64 bytes) const { return !find_host_objects(address, bytes).empty(); }
  /// Calls `change`, which unmaps or protects a host range that is mapped for the GPU.
  void change_user_memory(u64 address, u64 bytes, const std::function<void()>& change);
  /// The GPU address that maps `host_address`, if any. Any simulator thread may call this.
  std::optional<u64> find_gpu_address(u64 host_address) const;
  /// `free` unmaps registered memory without an interposable call. This forces the GPU's next access to each registered
  /// object to validate it again. The cost depends only on the objects accessed since the last call.
  void revalidate_registered_memory();

private:
  struct buffer_object {
    u64 address = 0;
    u32 flags = 0;
    std::span<std::byte> bytes;  ///< A gfx7 or gfx8 ring is mapped twice, contiguously
    u64 bus_address = 0;
    std::optional<device_buffer> vram;
    std::optional<shared_file::region> shared;
    bool mapped = false;
    bool pinned = false;
    std::array<bool, 2> validated{};  ///< Whether read and write access have been validated

    bool is_userptr() const { return (flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) != 0; }
    /// Memory that ROCm allocates has equal host and GPU addresses.
    bool is_registered() const { return is_userptr() && bus_address != address; }
    u64 get_mapped_size() const {
      return (flags & KFD_IOC_ALLOC_MEM_FLAGS_AQL_QUEUE_MEM) != 0 ? 2 * bytes.size() : bytes.size();
    }
  };

  buffer_object& get_object(u64 handle);
  void allocate_backing(buffer_object& new_object, u64 bytes, u64 user_pointer);
  void allocate_vram_backing(buffer_object& new_object, u64 bytes);
  void unmap(buffer_object& buffer);
  bool validate_access(u64 host_address, bool writing);
  std::vector<buffer_object*> find_host_objects(u64 address, u64 bytes) const;

  machine& machine_;
  shared_file& file_;
  process_memory process_{"process", [this](u64 address, bool writing) { return validate_access(address, writing); }};
  wave64_space space_{};
  shared_file::region doorbells_;
  u64 scratch_base_ = 0;
  u64 vram_in_use_ = 0;
  u64 last_handle_ = 0;
  std::map<u64, buffer_object> objects_;  ///< By handle
  std::map<u64, buffer_object*> mapped_;  ///< By GPU address
  std::set<buffer_object*> validated_registrations_;
  interval_index<buffer_object*> host_objects_;  ///< The mapped objects outside VRAM, by host address
  mutable std::mutex host_objects_mutex_;
};

}  // namespace wave64::kfd
