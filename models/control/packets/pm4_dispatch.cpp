#include <wave64/models/control/aql.h>
#include <wave64/models/control/packets/pm4_dispatch.h>
#include <wave64/models/control/packets/pm4_packet.h>
#include <wave64/models/control/packets/queue_memory.h>

namespace wave64 {
namespace {

constexpr u64 first_compute_register_offset = 0x200;

namespace compute_register {
constexpr unsigned start = 0x04;
constexpr unsigned thread_count = 0x07;
constexpr unsigned program = 0x0c;
constexpr unsigned scratch_base = 0x10;
constexpr unsigned rsrc1 = 0x12;
constexpr unsigned rsrc2 = 0x13;
constexpr unsigned scratch_ring = 0x18;
constexpr unsigned rsrc3 = 0x2d;
constexpr unsigned user_data = 0x40;
}  // namespace compute_register

}  // namespace

void compute_registers::write(std::span<const u32> packet) {
  const std::span values = packet.subspan(pm4::set_register::first_value.dword_index);
  const u64 index = pm4::set_register::offset(packet) - first_compute_register_offset;
  if (index >= values_.size() || values.size() > values_.size() - index) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  std::ranges::copy(values, values_.begin() + index);
}

u64 compute_registers::read_address(unsigned index) const {
  return combine_dwords(values_[index], values_[index + 1] & 0xff) << 8;
}

kernel_launch compute_registers::complete_launch(kernel_launch launch, std::span<const u32> packet) const {
  namespace fields = pm4::dispatch_direct;
  launch.descriptor_address = read_address(compute_register::program);
  launch.descriptor.rsrc1 = values_[compute_register::rsrc1];
  launch.descriptor.rsrc2 = values_[compute_register::rsrc2];
  launch.descriptor.rsrc3 = values_[compute_register::rsrc3];
  std::copy_n(&values_[compute_register::user_data], launch.user_data.size(), launch.user_data.begin());

  for (unsigned axis = 0; axis < 3; ++axis) {
    if (values_[compute_register::start + axis] != 0 && fields::starts_at_zero(packet) == 0)
      stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
    const u32 full_size = values_[compute_register::thread_count + axis] & 0xffff;
    const u32 partial_size =
        fields::has_partial_groups(packet) != 0 ? values_[compute_register::thread_count + axis] >> 16 : 0;
    const u64 count = fields::counts[axis](packet);
    const u64 grid_size = fields::counts_work_items(packet) != 0
                              ? count
                              : (count - 1) * full_size + (partial_size != 0 ? partial_size : full_size);
    if (grid_size > ~u32{0}) stop_queue(WAVE64_STOP_BAD_GRID);
    launch.workgroup[axis] = full_size;
    launch.grid[axis] = static_cast<u32>(grid_size);
  }

  launch.group_segment_size = (launch.descriptor.rsrc2 >> 15 & 0x1ff) * 512;
  if (const bool uses_scratch = (launch.descriptor.rsrc2 & 1) != 0; uses_scratch) {
    const u32 ring = values_[compute_register::scratch_ring];
    launch.private_segment_size = (ring >> WAVE64_SCRATCH_KIB_SHIFT & WAVE64_SCRATCH_MAX_KIB) * (1024 / wave_size);
    launch.scratch_address = read_address(compute_register::scratch_base);
    launch.scratch_size = launch.scratch_per_wave() * (ring & WAVE64_SCRATCH_MAX_WAVES);
  }
  return launch;
}

}  // namespace wave64
