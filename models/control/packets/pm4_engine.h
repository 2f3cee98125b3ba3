// Executes the PM4 packets of a ring or of an AQL packet, and their indirect buffers.
#pragma once

#include <vector>

#include <wave64/models/control/packets/packet_queue.h>

namespace wave64 {

class pm4_engine {
public:
  explicit pm4_engine(packet_queue& queue) : queue_(queue) {}

  /// Executes a bounded number of packets. Returns `idle` when `primary` holds no further complete packet.
  step_result run(command_buffer& primary);
  /// The most recently fetched header, until its packet completes.
  std::optional<u32> get_current_header() const { return current_header_; }
  /// Abandons the current packet and indirect buffer.
  void reset();

private:
  bool fetch_packet(const command_buffer& buffer);
  bool execute_packet(command_buffer& buffer);
  void start_indirect_buffer(const command_buffer& parent, bool is_run_list);
  void skip_conditionally(command_buffer& buffer);
  void write_values();
  bool poll_value();
  void copy_value();
  void release_memory();
  void acquire_memory();
  void write_registers(u32 first_index, std::span<const u32> values, u32 index_step = 1);

  queue_memory get_memory() const { return queue_.get_memory(indirect_); }
  privileged_port& get_privileged_port() const { return queue_.get_privileged_port(indirect_); }

  packet_queue& queue_;
  std::optional<command_buffer> indirect_;
  std::optional<command_buffer> next_indirect_;
  std::optional<u32> current_header_;
  std::vector<u32> packet_;
  bool is_polling_ = false;  ///< `packet_` has been executed before, and has not completed
};

}  // namespace wave64
