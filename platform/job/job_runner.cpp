#include <algorithm>
#include <cmath>

#include <wave64/platform/job/job_runner.h>

namespace wave64 {
namespace {

/// The number of dispatches submitted before each wait.
constexpr std::size_t batch_size = 128;
/// Compilers widen scalar loads, which may then read past the last argument.
constexpr u64 kernarg_padding = 64;
/// Zero-filled buffers are written up to this total, so that the host's page faults precede the timed kernels.
constexpr u64 max_prefault_bytes = u64{1} << 30;

double count_workgroups(const launch_geometry& geometry) {
  double count = 1;
  for (std::size_t d = 0; d < 3; ++d)
    count *= std::ceil(static_cast<double>(geometry.grid.at(d)) / geometry.workgroup.at(d));
  return count;
}

/// The pointers to a language runtime's services are null.
bool may_need_runtime(const kernel& code, const wave_fault& fault) {
  const auto is_service = [](const kernel_parameter& parameter) {
    return parameter.kind == "hidden_printf_buffer" || parameter.kind == "hidden_hostcall_buffer";
  };
  return fault.status != lane_status::ok && fault.address < 4096 && std::ranges::any_of(code.parameters, is_service);
}

}  // namespace

job_runner::job_runner(machine& host, const job& job_spec, std::span<const code_object> objects)
    : machine_(host), job_(job_spec), objects_(objects), queue_(host) {
  load_code();
  for (const job_buffer& buffer : job_spec.buffers) {
    buffers_.push_back(allocate(fmt::format("{}: buffers.{}", job_spec.path.string(), buffer.name), buffer.size_bytes(),
                                WAVE64_MAP_READ | WAVE64_MAP_WRITE));
  }
  for (std::size_t index = 0; index < job_spec.dispatches.size(); ++index) {
    const u64 bytes =
        with_error_context(job_spec.get_dispatch_json_path(index), [&] { return pack_dispatch(index).kernarg.size(); });
    kernarg_stride_ = std::max(kernarg_stride_, std::bit_ceil(bytes + kernarg_padding));
    workgroup_count_ += count_workgroups(job_spec.dispatches[index].geometry);
  }
  kernargs_ = allocate(job_spec.path.string(), kernarg_stride_ * std::min(batch_size, job_spec.dispatches.size()),
                       WAVE64_MAP_READ);
  load_buffers();
}

kernel_location job_runner::locate_kernel(const job_dispatch& dispatch) const {
  const std::optional<std::size_t> index = dispatch.code_object_index;
  if (!index) return find_kernel(objects_, dispatch.kernel);
  if (*index >= objects_.size()) throw input_error("code_object is {}; expected 0 to {}", *index, objects_.size() - 1);
  return {*index, find_kernel(objects_.subspan(*index, 1), dispatch.kernel).definition};
}

void job_runner::load_code() {
  // Finding a C++ kernel by its source name demangles every kernel's.
  std::map<std::pair<std::string_view, std::optional<std::size_t>>, kernel_location> cache;
  for (std::size_t index = 0; index < job_.dispatches.size(); ++index) {
    const job_dispatch& dispatch = job_.dispatches[index];
    kernel_location& location = cache[{dispatch.kernel, dispatch.code_object_index}];
    if (location.definition == nullptr) {
      location = with_error_context(job_.get_dispatch_json_path(index), [&] { return locate_kernel(dispatch); });
    }
    kernels_.push_back(location);
    if (images_.contains(location.object_index)) continue;
    const code_object& code = objects_[location.object_index];
    // The entire image is writable, as under ROCm: a code object may have variables.
    const device_buffer& image = images_[location.object_index] =
        allocate(job_.code.string(), code.image_size(), WAVE64_MAP_READ | WAVE64_MAP_WRITE | WAVE64_MAP_EXECUTE);
    code.load(image.bytes, image.address);
  }
}

loaded_code job_runner::find_code(u64 address) const {
  for (const auto& [index, image] : images_) {
    if (address - image.address < image.bytes.size()) return {&objects_[index].elf(), image.address};
  }
  return {};
}

device_buffer job_runner::allocate(std::string_view context, u64 bytes, u32 permissions) {
  try {
    return machine_.allocate(std::max<u64>(bytes, 1), permissions);
  } catch (const std::length_error&) {
    throw input_error("{}: {} bytes are too large for the free memory of the GPU, which has {} MiB in total", context,
                      bytes, machine_.gpu.config().memory_bytes >> 20);
  }
}

packed_launch job_runner::pack_dispatch(std::size_t dispatch_index) const {
  const job_dispatch& entry = job_.dispatches[dispatch_index];
  std::vector<kernel_argument> arguments;
  for (const auto& argument : entry.arguments) {
    const auto* const buffer = std::get_if<buffer_reference>(&argument);
    arguments.push_back(buffer ? pointer_argument{buffers_[buffer->index].address}
                               : std::get<kernel_argument>(argument));
  }
  packed_launch launch = pack_launch(get_kernel(dispatch_index), entry.geometry, arguments, queue_.address());
  if (const unsigned lds_bytes = machine_.gpu.config().cu.lds_bytes; launch.packet.group_segment_size > lds_bytes) {
    throw input_error("the work-group's LDS is too large: it needs {} bytes, and a compute unit has {}",
                      launch.packet.group_segment_size, lds_bytes);
  }
  return launch;
}

void job_runner::load_buffers() {
  u64 prefaulted_bytes = 0;
  for (std::size_t index = 0; index < buffers_.size(); ++index) {
    const job_buffer& buffer = job_.buffers[index];
    if (is_all_zeros(buffer.initial_contents)) {
      if (prefaulted_bytes + buffer.size_bytes() > max_prefault_bytes) continue;
      prefaulted_bytes += buffer.size_bytes();
    }
    contents_reader(buffer.initial_contents, *buffer.type).read(buffers_[index].bytes.first(buffer.size_bytes()));
  }
}

std::span<const std::byte> job_runner::get_buffer_bytes(std::size_t buffer_index) const {
  return buffers_.at(buffer_index).bytes.first(job_.buffers[buffer_index].size_bytes());
}

void job_runner::submit(std::size_t dispatch_index) {
  packed_launch launch = pack_dispatch(dispatch_index);
  const u64 kernarg_offset = dispatch_index % batch_size * kernarg_stride_;
  std::ranges::copy(launch.kernarg, kernargs_.bytes.subspan(kernarg_offset).begin());
  launch.packet.kernel_object += images_.at(kernels_[dispatch_index].object_index).address;
  launch.packet.kernarg_address = kernargs_.address + kernarg_offset;
  queue_.dispatch(launch.packet);
}

void job_runner::run(const std::function<void(double)>& on_progress) {
  const sc_core::sc_time progress_interval(20, sc_core::SC_US);
  for (std::size_t next_dispatch = 0; next_dispatch < job_.dispatches.size();) {
    do {
      submit(next_dispatch++);
    } while (next_dispatch % batch_size != 0 && next_dispatch < job_.dispatches.size());
    for (wait_end wait_result = wait_end::timeout; wait_result != wait_end::done;) {
      try {
        wait_result = queue_.wait(progress_interval);
      } catch (const std::length_error& error) {
        throw input_error("{}: {}", job_.get_dispatch_json_path(queue_.counters().packets), error.what());
      }
      on_progress(static_cast<double>(queue_.counters().workgroups) / workgroup_count_);
      if (wait_result == wait_end::stopped) throw_stop_error(queue_.stop());
    }
  }
}

void job_runner::throw_stop_error(const queue_stop& stop) const {
  std::string message =
      fmt::format("{}: kernel {}: {}", job_.get_dispatch_json_path(stop.packet_index),
                  job_.dispatches.at(stop.packet_index).kernel, describe(stop, objects_.front().target()));
  if (stop.cause >= WAVE64_STOP_BAD_GRID && stop.cause <= WAVE64_STOP_BAD_DESCRIPTOR) throw input_error("{}", message);
  if (stop.has_wave) message += describe_pc(stop.fault.location.pc);
  if (stop.fault.status != lane_status::ok) message += describe_data_address(stop.fault.address);
  if (may_need_runtime(get_kernel(stop.packet_index), stop.fault)) {
    message +=
        "\n  If the kernel calls printf, assert or malloc: these are not modelled in a job, only under `wave64 exec`.";
  }
  throw gpu_stopped_error(message);
}

std::string job_runner::describe_pc(u64 pc) const {
  const loaded_code code = find_code(pc);
  if (code.file == nullptr) return "\n  The PC is outside the code object.";
  const std::string function = code.format_function_offset(pc);
  return fmt::format("\n  The PC is at {:#x} in `wave64 disasm`{}{}.", pc - code.base,
                     function.empty() ? "" : ", which is ", function);
}

std::string job_runner::describe_data_address(u64 address) const {
  u64 min_distance = u64{1} << 20;
  std::string description;
  for (std::size_t index = 0; index < buffers_.size(); ++index) {
    const job_buffer& buffer = job_.buffers[index];
    const auto offset = static_cast<i64>(address - buffers_[index].address);
    const u64 distance = offset < 0 ? -static_cast<u64>(offset)
                                    : std::max(static_cast<u64>(offset), buffer.size_bytes()) - buffer.size_bytes();
    if (distance >= min_distance) continue;
    min_distance = distance;
    description = fmt::format("\n  The address is at byte {} of buffer \"{}\", which has {} bytes.", offset,
                              buffer.name, buffer.size_bytes());
  }
  return description;
}

}  // namespace wave64
