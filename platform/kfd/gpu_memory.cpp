#include <algorithm>
#include <sys/mman.h>

#include <wave64/platform/kfd/gpu_memory.h>
#include <wave64/platform/kfd/ioctl_error.h>

namespace wave64::kfd {
namespace {

constexpr u64 doorbell_bytes = 2 * host_page_bytes;
/// The machine uses address space 0.
constexpr u32 process_address_space_id = 1;

u32 to_permissions(u32 flags) {
  const auto map_flag = [&](u32 flag_mask, u32 permission) { return (flags & flag_mask) != 0 ? permission : 0; };
  return WAVE64_MAP_READ | map_flag(static_cast<u32>(KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE), WAVE64_MAP_WRITE) |
         map_flag(KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE, WAVE64_MAP_EXECUTE) |
         map_flag(KFD_IOC_ALLOC_MEM_FLAGS_COHERENT | KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED, WAVE64_MAP_UNCACHED);
}

bool is_page_range(u64 address, u64 bytes) {
  return address % host_page_bytes == 0 && address < machine::ram_base && bytes <= machine::ram_base - address;
}

}  // namespace

gpu_memory::gpu_memory(machine& host, shared_file& file)
    : machine_(host), file_(file), doorbells_(file.allocate(doorbell_bytes)) {
  host.bus.map(0, machine::ram_base, process_.socket);
  if (wave64_space_create(&space_, &host.device(), process_address_space_id) != WAVE64_OK) throw std::bad_alloc();
  // A child process does not use this GPU's memory, and fork would copy its page tables.
  ::madvise(host.ram.bytes().data(), host.ram.bytes().size(), MADV_DONTFORK);
}

gpu_memory::buffer_object& gpu_memory::get_object(u64 handle) {
  const auto found = objects_.find(handle);
  require(found != objects_.end());
  return found->second;
}

void gpu_memory::allocate(kfd_ioctl_alloc_memory_of_gpu_args& request) {
  require(request.size > 0 && is_page_range(request.va_addr, request.size));
  const u64 backing_bytes =
      (request.flags & KFD_IOC_ALLOC_MEM_FLAGS_AQL_QUEUE_MEM) != 0 ? (request.size + 1) / 2 : request.size;
  buffer_object new_object;
  new_object.address = request.va_addr;
  new_object.flags = request.flags;
  allocate_backing(new_object, (backing_bytes + host_page_bytes - 1) / host_page_bytes * host_page_bytes,
                   request.mmap_offset);
  request.mmap_offset = new_object.shared ? new_object.shared->offset : 0;
  request.handle = ++last_handle_;
  objects_.emplace(request.handle, new_object);
}

void gpu_memory::allocate_backing(buffer_object& new_object, u64 bytes, u64 user_pointer) {
  const auto has_flags = [&](u32 flags) { return (new_object.flags & flags) != 0; };
  if (has_flags(KFD_IOC_ALLOC_MEM_FLAGS_VRAM) && !has_flags(KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC))
    return allocate_vram_backing(new_object, bytes);
  if (new_object.is_userptr()) {
    require(is_page_range(user_pointer, bytes), EFAULT);
    // Probing every page would slow large copies. An inaccessible interior page faults when the GPU accesses it.
    const bool writing = (to_permissions(new_object.flags) & WAVE64_MAP_WRITE) != 0;
    require(user_pointer == new_object.address ||
                (is_host_range_mapped(user_pointer, bytes) && is_host_page_accessible(user_pointer, writing) &&
                 is_host_page_accessible(user_pointer + bytes - 1, writing)),
            EFAULT);
    new_object.bytes = {reinterpret_cast<std::byte*>(user_pointer), bytes};
  } else if (has_flags(KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL)) {
    require(bytes <= doorbell_bytes);
    new_object.bytes = doorbells_.bytes.first(bytes);
  } else {
    require(has_flags(KFD_IOC_ALLOC_MEM_FLAGS_VRAM | KFD_IOC_ALLOC_MEM_FLAGS_GTT | KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP));
    new_object.shared = file_.allocate(bytes);
    new_object.bytes = new_object.shared->bytes;
  }
  new_object.bus_address = reinterpret_cast<u64>(new_object.bytes.data());
}

void gpu_memory::allocate_vram_backing(buffer_object& new_object, u64 bytes) {
  const bool is_scratch = scratch_base_ != 0 && new_object.address - scratch_base_ < (u64{1} << 32);
  try {
    new_object.vram = machine_.allocate(bytes, WAVE64_MAP_READ, is_scratch ? buffer_use::sparse : buffer_use::dense);
  } catch (const std::length_error&) {
    throw ioctl_error{ENOMEM};
  }
  new_object.bytes = new_object.vram->bytes;
  new_object.bus_address = new_object.vram->bus_address;
  vram_in_use_ += bytes;
}

void gpu_memory::release(u64 handle) {
  buffer_object& found = get_object(handle);
  require(!found.pinned, EPERM);
  unmap(found);
  if (found.shared) file_.release(*found.shared);
  if (found.vram) {
    machine_.release(*found.vram);
    vram_in_use_ -= found.bytes.size();
  }
  objects_.erase(handle);
}

shared_file::region gpu_memory::pin(u64 handle) {
  buffer_object& found = get_object(handle);
  require(found.shared.has_value());
  found.pinned = true;
  return *found.shared;
}

void gpu_memory::map(u64 handle) {
  buffer_object& found = get_object(handle);
  if (found.mapped) return;
  const auto next = mapped_.lower_bound(found.address + found.get_mapped_size());
  require(next == mapped_.begin() ||
          std::prev(next)->first + std::prev(next)->second->get_mapped_size() <= found.address);
  for (u64 offset = 0; offset < found.get_mapped_size(); offset += found.bytes.size()) {
    require(wave64_map(&space_, found.address + offset, found.bus_address, found.bytes.size(),
                       to_permissions(found.flags)) == WAVE64_OK,
            ENOMEM);
  }
  found.mapped = true;
  mapped_[found.address] = &found;
  const std::scoped_lock lock(host_objects_mutex_);
  if (!found.vram) host_objects_.insert(found.bus_address, found.bytes.size(), &found);
}

void gpu_memory::unmap(u64 handle) { unmap(get_object(handle)); }

void gpu_memory::unmap(buffer_object& buffer) {
  if (!buffer.mapped) return;
  require(wave64_unmap(&space_, buffer.address, buffer.get_mapped_size()) == WAVE64_OK, ENOMEM);
  buffer.mapped = false;
  mapped_.erase(buffer.address);
  buffer.validated = {};
  validated_registrations_.erase(&buffer);
  const std::scoped_lock lock(host_objects_mutex_);
  if (!buffer.vram) host_objects_.erase(buffer.bus_address, buffer.bytes.size(), &buffer);
}

std::span<std::byte> gpu_memory::get_host_bytes(u64 address) {
  const auto next = mapped_.upper_bound(address);
  if (next == mapped_.begin()) return {};
  const buffer_object& found = *std::prev(next)->second;
  const u64 offset = address - found.address;
  if (offset >= found.bytes.size()) return {};
  if (found.is_userptr() && !is_host_page_accessible(found.bus_address + offset, true)) return {};
  return found.bytes.subspan(offset);
}

std::vector<gpu_memory::buffer_object*> gpu_memory::find_host_objects(u64 address, u64 bytes) const {
  const std::scoped_lock lock(host_objects_mutex_);
  return host_objects_.find_overlapping(address, bytes);
}

std::optional<u64> gpu_memory::find_gpu_address(u64 host_address) const {
  const std::vector<buffer_object*> objects = find_host_objects(host_address, 1);
  if (objects.empty()) return std::nullopt;
  return objects[0]->address + (host_address - objects[0]->bus_address);
}

void gpu_memory::change_user_memory(u64 address, u64 bytes, const std::function<void()>& change) {
  process_.invalidate();
  change();
  // As in the kernel driver, an object with an unmapped page stays invalid, even if that address is mapped again.
  for (buffer_object* const buffer : find_host_objects(address, bytes)) {
    buffer->validated = {};
    if (!is_host_range_mapped(buffer->bus_address, buffer->bytes.size())) unmap(*buffer);
  }
}

/// A rejected access causes a GPU fault with a PC and a lane, which a host fault lacks. As on hardware, one unmapped
/// page invalidates the entire object.
bool gpu_memory::validate_access(u64 host_address, bool writing) {
  const auto validate_object = [&](buffer_object* buffer) {
    bool& validated = buffer->validated[writing ? 1 : 0];
    if (validated) return true;
    if (buffer->is_registered()) validated_registrations_.insert(buffer);
    validated = is_host_range_mapped(buffer->bus_address, buffer->bytes.size()) &&
                is_host_page_accessible(host_address, writing);
    return validated;
  };
  // A stale registration can overlap a newer object.
  return std::ranges::any_of(find_host_objects(host_address, 1), validate_object);
}

void gpu_memory::revalidate_registered_memory() {
  if (validated_registrations_.empty()) return;
  for (buffer_object* const buffer : std::exchange(validated_registrations_, {})) buffer->validated = {};
  process_.invalidate();
}

}  // namespace wave64::kfd
