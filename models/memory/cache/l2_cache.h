// The L2 of each die: a multi-channel write-back cache with an atomic unit. Coherence with memory and with other dies
// requires explicit invalidation and write-back.
#pragma once

#include <wave64/models/memory/cache/line_atomics.h>
#include <wave64/models/memory/cache/memory_port.h>
#include <wave64/models/memory/cache/tag_array.h>

namespace wave64 {

class l2_cache : public sc_core::sc_module, public line_receiver {
public:
  /// The L1 caches allocate from this pool too.
  object_pool<line_request> requests;

  l2_cache(const sc_core::sc_module_name& name, timed_context& context, lane_adapter& adapter,
           const atomic_unit_factory& make_atomic_unit);

  translation translate(address_space_id space, u64 address, lane_command command, sc_core::sc_time& delay);
  u32 get_tlb_epoch() const { return port_.get_tlb_epoch(); }
  /// Prefetches into the host's cache, with no simulated effect. A line's physical address is its virtual address plus
  /// `displacement`.
  void prefetch(unsigned die, std::span<const line_access> accesses, u64 displacement) const;
  void receive(line_request& request) override;
  /// Sends `request` to memory without looking at the cache.
  void bypass(line_request& request) { port_.submit(request); }

  /// Returns whether `scope` includes observers that do not share this die's L2.
  bool is_inside_scope(memory_scope scope) const {
    return scope >= (dies_.size() > 1 ? memory_scope::agent : memory_scope::system);
  }
  /// Invalidates all bytes that are not dirty.
  void invalidate(unsigned die) { ++dies_[die].epoch; }
  void write_back(unsigned die);
  void write_back_all();
  /// Drops the requests that have not been issued to memory. Call it after invalidating the TLB.
  void reset();
  /// `receiver` receives a request once all write-backs have reached memory, and must release it to `requests`.
  void fence_stores(line_receiver& receiver);

  /// For debug transport, on the line at `physical`.
  void read_dirty_bytes(u64 physical, line_data& data) const;
  void overwrite(u64 physical, const line_data& data, byte_mask bytes);

private:
  struct line_state {
    byte_mask valid = 0;
    byte_mask dirty = 0;
    line_request* last_waiter = nullptr;  // Not null while the line is being filled
    cycle fill_cycle = 0;
    u32 epoch = 0;
    bool is_in_dirty_list = false;  // In `dirty_slots`
    address_space_id writer_space = 0;
  };
  struct channel {
    shared_resource port;
    mshr_tracker mshrs;
    fifo<line_request*> blocked;
  };
  struct die_state {
    tag_array tags;
    std::pmr::vector<line_state> lines;
    line_data* data;
    std::vector<channel> channels;
    std::vector<u32> dirty_slots;
    u32 epoch = 0;
  };
  struct memory_side final : line_receiver {
    explicit memory_side(l2_cache& l2) : cache(l2) {}
    void receive(line_request& request) override { cache.handle_memory_response(request); }
    l2_cache& cache;
  };

  channel& get_channel(const line_request& request);
  bool is_still_mapped(line_request& request);
  bool serve(line_request& request, bool is_replay);
  void access_line(line_request& request, u32 slot);
  line_request& create_memory_request(unsigned die, u32 slot, lane_command command, cycle at_cycle);
  cycle write_back_line(unsigned die, u32 slot, cycle at_cycle);
  void handle_memory_response(line_request& request);
  void fill_line(line_request& fetched);
  void retry_blocked();

  timed_context& context_;
  lane_adapter& adapter_;
  memory_port port_;
  line_atomics atomics_;
  memory_side memory_side_{*this};
  double line_cycles_;
  u32 tlb_epoch_at_reset_ = 0;
  std::vector<die_state> dies_;
  fifo<channel*> unblocked_;
  callback_event retry_event_{[this] { retry_blocked(); }};
};

}  // namespace wave64
