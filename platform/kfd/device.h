// An emulation of the KFD kernel driver, for one process and one GPU. See docs/rocm.md.
#pragma once

#include <set>

#include <wave64/platform/kfd/topology.h>
#include <wave64/platform/kfd/user_queues.h>

namespace wave64::kfd {

/// Construct it on the GPU thread, before the machine's elaboration ends. Afterwards any thread may call it.
class device {
public:
  device(machine& host, gpu_thread& thread, listener& event_listener, u64 instruction_limit);

  const topology& get_topology() const { return topology_; }

  // As in simulator_interface.h.
  int open(std::string_view path, int flags) const;
  bool owns_descriptor(int descriptor) const { return file_.matches_descriptor(descriptor); }
  int ioctl(unsigned long request, void* argument);
  void* find_shared_memory(u64 offset, u64 bytes) const { return file_.find_mapping(offset, bytes); }
  void handle_host_fault(u64 address);
  void change_memory(u64 address, u64 bytes, const std::function<void()>& change);

private:
  class ioctl_call;

  // Each returns false for an ioctl outside its category. All but the first run on the GPU thread.
  bool handle_event_ioctl(const ioctl_call& call);
  bool handle_setup_ioctl(const ioctl_call& call);
  bool handle_memory_ioctl(const ioctl_call& call);
  bool handle_queue_ioctl(const ioctl_call& call);

  void create_event(kfd_ioctl_create_event_args& request);
  void read_clocks(kfd_ioctl_get_clock_counters_args& request) const;
  void notify_once(const std::string& message);

  machine& machine_;
  gpu_thread& thread_;
  listener& listener_;
  topology topology_;
  shared_file file_;
  gpu_memory memory_;
  event_table events_;
  user_queues queues_;
  std::atomic<u64> mailbox_offset_ = 0;
  std::atomic<bool> has_host_fault_ = false;
  std::set<std::string> reported_messages_;
};

}  // namespace wave64::kfd
