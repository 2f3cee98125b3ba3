#include <algorithm>

#include <wave64/models/compute_unit/lds.h>
#include <wave64/models/compute_unit/timed/lds_timing.h>

namespace wave64 {
namespace {

/// Checks the range of each dword separately. Returns whether any was in range.
bool move_by_dwords(lane_request& request, lane_mask lanes, const dmi_region& allocation) {
  const unsigned bytes = std::min<unsigned>(request.size, 4);
  bool is_any_in_range = false;
  for (unsigned element = 0; element < request.elements; ++element) {
    for (const unsigned lane : lanes_of(lanes)) {
      for (unsigned dword = 0; dword < request.dwords_per_element(); ++dword) {
        const unsigned data_index = element * request.dwords_per_element() + dword;
        const u32 address =
            static_cast<u32>(request.addresses[lane]) + static_cast<u32>(request.element_stride) * element + 4 * dword;
        if (request.command == lane_command::load) request.read_data[data_index][lane] = 0;
        if (!allocation.contains(address, bytes)) continue;
        is_any_in_range = true;
        if (request.command == lane_command::load) {
          std::memcpy(&request.read_data[data_index][lane], allocation.at(address), bytes);
        } else {
          std::memcpy(allocation.at(address), &request.write_data[data_index][lane], bytes);
        }
      }
    }
  }
  return is_any_in_range;
}

/// Transfers `lanes`, which are partly or entirely outside `allocation`. Call it after the other lanes.
[[gnu::noinline]] void move_edge_lanes(lane_request& request, lane_mask lanes, const dmi_region& allocation) {
  // `lanes` may have overwritten a lane that is later in the store order.
  if (move_by_dwords(request, lanes, allocation) && request.command == lane_command::store) {
    move_by_dwords(request, request.mask, allocation);
  }
}

}  // namespace

lds::lds(const sc_core::sc_module_name& name, const cu_config& config, timed_resources* timed)
    : sc_module(name),
      timing(timed != nullptr ? std::make_unique<lds_timing>(*timed, *this) : nullptr),
      moves_(lane_moves::get_for_path(config.host_vectors)),
      size_(config.lds_bytes),
      atomics_(config.make_atomic_unit, atomic_unit_kind::lds, static_cast<linear_memory_if&>(*this)) {}

lds::~lds() = default;

std::optional<u32> lds::allocate(u64 byte_count) {
  if (byte_count == 0) return 0;
  u32 base = 0;
  auto next = partitions_.begin();
  for (; next != partitions_.end() && next->base < base + byte_count; ++next) base = next->end;
  if (base + byte_count > size_) return std::nullopt;
  partitions_.insert(next, {base, static_cast<u32>(base + byte_count)});
  return base;
}

void lds::release(u32 base, u64 byte_count) {
  if (byte_count != 0) partitions_.erase(std::ranges::find(partitions_, base, &address_range::base));
}

[[gnu::noinline]] void lds::allocate_storage() { storage_.resize(size_ / sizeof(lane_dwords) + 1); }

inline dmi_region lds::get_storage_region() {
  if (storage_.empty()) [[unlikely]] {
    allocate_storage();
  }
  return {0, size_, reinterpret_cast<std::byte*>(storage_.data())};
}

std::span<std::byte> lds::get_partition_bytes(u32 base, u64 byte_count) {
  return {get_storage_region().at(base), byte_count};
}

inline dmi_region lds::get_partition(const lane_request& request) {
  const u32 base = std::min(request.group_base, size_);
  return {0, std::min(request.group_size, size_ - base), get_storage_region().at(base)};
}

void lds::serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) {
  if (request.command == lane_command::atomic) return execute_atomic(payload, request, delay);
  const dmi_region partition = get_partition(request);
  const lane_mask moved = request.command == lane_command::load
                              ? moves_.load(request, request.mask, partition)
                              : moves_.store(request, request.write_data, request.mask, partition);
  if (moved != request.mask) [[unlikely]] {
    move_edge_lanes(request, request.mask & ~moved, partition);
  }
  end_request(payload, request);
}

[[gnu::noinline]] void lds::execute_atomic(::tlm::tlm_generic_payload& payload, lane_request& request,
                                           sc_core::sc_time& delay) {
  const dmi_region partition = get_partition(request);
  lane_mask inside = moves_.find_lanes_inside(request, request.mask, partition);
  for (const unsigned lane : lanes_of(request.mask & ~inside)) {
    if (partition.contains(request.addresses[lane], request.size)) inside |= lane_bit(lane);
  }
  const lane_mask outside = request.mask & ~inside;
  atomics_.send_lanes(payload, request, inside, moves_.find_misaligned_lanes(request, request.size), request.group_base,
                      delay);
  for (const unsigned lane : lanes_of(outside)) request.read_data.set_qword(lane, 0);
}

dmi_region lds::get_dmi_region(address_space_id /*space*/, u64 /*address*/, access_kind /*kind*/,
                               sc_core::sc_time& /*delay*/) {
  return get_storage_region();
}

lane_status lds::read(address_space_id /*space*/, u64 address, array_view<std::byte> bytes, sc_core::sc_time& /*delay*/,
                      access_kind /*kind*/) {
  if (!get_storage_region().contains(address, bytes.size())) return lane_status::unmapped;
  std::copy_n(get_storage_region().at(address), bytes.size(), bytes.begin());
  return lane_status::ok;
}

lane_status lds::write(address_space_id /*space*/, u64 address, array_view<const std::byte> bytes,
                       sc_core::sc_time& /*delay*/, access_kind /*kind*/) {
  if (!get_storage_region().contains(address, bytes.size())) return lane_status::unmapped;
  std::ranges::copy(bytes, get_storage_region().at(address));
  return lane_status::ok;
}

}  // namespace wave64
