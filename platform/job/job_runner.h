// Runs a job as a client of the driver: it maps buffers, writes AQL packets and rings the doorbell.
#pragma once

#include <functional>
#include <map>

#include <wave64/platform/host_queue.h>
#include <wave64/platform/job/job.h>
#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/loader/loaded_code.h>

namespace wave64 {

/// The GPU faulted, deadlocked or reached its instruction limit.
class gpu_stopped_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

class job_runner {
public:
  /// Checks every dispatch, then loads the code and the buffers. Throws an input_error.
  job_runner(machine& host, const job& job_spec, std::span<const code_object> objects);
  job_runner(machine& host, const job& job_spec, const code_object& code) : job_runner(host, job_spec, {&code, 1}) {}

  /// 0 is no limit.
  void set_instruction_limit(u64 max_instructions) { queue_.set_instruction_limit(max_instructions); }

  /// Runs the dispatches in order, and periodically calls `on_progress` with the fraction of completed work-groups.
  /// Throws a gpu_stopped_error, or an input_error for a launch that exceeds the GPU's resources.
  void run(const std::function<void(double)>& on_progress);

  /// The loaded code object that contains `address`, if any.
  loaded_code find_code(u64 address) const;
  u64 get_buffer_address(std::size_t buffer_index) const { return buffers_.at(buffer_index).address; }
  std::span<const std::byte> get_buffer_bytes(std::size_t buffer_index) const;

private:
  device_buffer allocate(std::string_view context, u64 bytes, u32 permissions);
  const kernel& get_kernel(std::size_t dispatch_index) const { return *kernels_[dispatch_index].definition; }
  kernel_location locate_kernel(const job_dispatch& dispatch) const;
  void load_code();
  packed_launch pack_dispatch(std::size_t dispatch_index) const;
  void load_buffers();
  void submit(std::size_t dispatch_index);
  [[noreturn]] void throw_stop_error(const queue_stop& stop) const;
  std::string describe_pc(u64 pc) const;
  std::string describe_data_address(u64 address) const;

  machine& machine_;
  const job& job_;
  std::span<const code_object> objects_;
  std::vector<kernel_location> kernels_;  ///< By dispatch
  host_queue queue_;
  std::map<std::size_t, device_buffer> images_;  ///< By code object, for those that a dispatch uses
  std::vector<device_buffer> buffers_;
  device_buffer kernargs_;
  u64 kernarg_stride_ = 0;
  double workgroup_count_ = 0;
};

}  // namespace wave64
