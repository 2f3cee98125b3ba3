// The local data share of a compute unit: its storage, its allocator and its atomic unit.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <systemc>

#include <wave64/models/cu/cu_config.h>
#include <wave64/models/memory/atomic_filter.h>
#include <wave64/tlm/host_simd/lane_moves.h>

namespace wave64 {

class lds_timing;
struct timed_resources;

/// A request accesses only its work-group's partition. Outside it, reads return 0 and writes are dropped.
class lds : public lane_server, public sc_core::sc_module, private linear_memory_if {
public:
  lane_target_socket requests{"requests", *this};
  /// The timing of the banks. Null in loosely timed mode.
  const std::unique_ptr<lds_timing> timing;

  /// `timed` is null in loosely timed mode.
  lds(const sc_core::sc_module_name& name, const cu_config& config, timed_resources* timed = nullptr);
  ~lds() override;

  /// Allocates a partition by first fit and returns its base. Empty if no free range has `byte_count` bytes.
  std::optional<u32> allocate(u64 byte_count);
  void release(u32 base, u64 byte_count);
  std::span<std::byte> get_partition_bytes(u32 base, u64 byte_count);

private:
  struct address_range {
    u32 base;
    u32 end;
  };

  void serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) override;
  dmi_region get_partition(const lane_request& request);
  void execute_atomic(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay);

  // For the atomic unit
  dmi_region get_dmi_region(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) override;
  lane_status read(address_space_id space, u64 address, array_view<std::byte> bytes, sc_core::sc_time& delay,
                   access_kind kind) override;
  lane_status write(address_space_id space, u64 address, array_view<const std::byte> bytes, sc_core::sc_time& delay,
                    access_kind kind) override;
  dmi_region get_storage_region();
  void allocate_storage();

  const lane_moves& moves_;
  u32 size_;
  std::vector<address_range> partitions_;  // Sorted by base. None is empty
  std::vector<lane_dwords> storage_;       // Allocated at first use: most compute units never run anything
  atomic_filter atomics_;
};

}  // namespace wave64
