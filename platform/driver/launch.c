// Checks a launch's geometry, builds its dispatch packet and partitions the queue's scratch memory.
#include "byte_range.h"
#include "kernel_arguments.h"

enum { WAVE_SIZE = 64, ENTRY_ALIGNMENT = 256, SCRATCH_UNIT_BYTES = 1024 };

static enum wave64_result check_geometry(const struct wave64_kernel* kernel,
                                         const struct wave64_launch_config* config) {
  if (config->dimensions < 1 || config->dimensions > 3) return WAVE64_BAD_GEOMETRY;
  const uint32_t* required = kernel->required_workgroup;
  uint64_t work_items = 1;
  bool matches_required = true;
  bool is_partial = false;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t grid = get_axis_size(config, config->grid, axis);
    const uint32_t workgroup = get_axis_size(config, config->workgroup, axis);
    if (grid == 0 || workgroup == 0) return WAVE64_BAD_GEOMETRY;
    work_items *= workgroup;
    if (work_items > kernel->max_workgroup) return WAVE64_WORKGROUP_TOO_LARGE;
    matches_required &= workgroup == required[axis];
    is_partial |= grid % workgroup != 0;
  }
  if (!matches_required && (required[0] | required[1] | required[2]) != 0) return WAVE64_WRONG_WORKGROUP;
  const bool allows_partial =
      kernel->supports_partial_workgroups || (config->flags & WAVE64_ALLOW_PARTIAL_WORKGROUP) != 0;
  return is_partial && !allows_partial ? WAVE64_PARTIAL_WORKGROUP : WAVE64_OK;
}

enum wave64_result wave64_check_launch(const struct wave64_kernel* kernel, const struct wave64_launch_config* config,
                                       struct wave64_launch_layout* layout) {
  *layout = (struct wave64_launch_layout){0};
  // The hardware's program address register omits the low 8 bits.
  if (kernel->entry_address % ENTRY_ALIGNMENT != 0) return WAVE64_MISALIGNED_ENTRY;
  const enum wave64_result result = check_geometry(kernel, config);
  return result == WAVE64_OK ? wave64_pack_arguments(kernel, config, 0, NULL, layout) : result;
}

enum wave64_result wave64_prepare_launch(const struct wave64_kernel* kernel, const struct wave64_launch_config* config,
                                         uint64_t queue_address, struct wave64_dispatch_packet* packet) {
  if (!kernel->is_loaded) return WAVE64_NOT_LOADED;
  if (config->completion_signal % sizeof(struct wave64_signal) != 0) return WAVE64_BAD_ARGUMENT;
  struct wave64_launch_layout layout;
  const enum wave64_result result = wave64_check_launch(kernel, config, &layout);
  if (result != WAVE64_OK) return result;
  if (layout.kernarg_bytes != 0) {
    if (config->kernarg.pointer == NULL || config->kernarg_capacity < layout.kernarg_bytes ||
        (config->kernarg.address & (kernel->kernarg_alignment - 1)) != 0) {
      return WAVE64_BAD_KERNARG_MEMORY;
    }
    zero_bytes(config->kernarg.pointer, layout.kernarg_bytes);
    wave64_pack_arguments(kernel, config, queue_address, config->kernarg.pointer, &layout);
  }
  *packet = (struct wave64_dispatch_packet){.header = WAVE64_PACKET_DISPATCH | WAVE64_HEADER_IN_ORDER,
                                            .dimensions = (uint16_t)config->dimensions,
                                            .private_segment_size = layout.scratch_bytes,
                                            .group_segment_size = layout.lds_bytes,
                                            .kernel_object = kernel->descriptor_address,
                                            .kernarg_address = config->kernarg.address,
                                            .completion_signal = config->completion_signal};
  for (unsigned axis = 0; axis < 3; ++axis) {
    packet->workgroup[axis] = (uint16_t)get_axis_size(config, config->workgroup, axis);
    packet->grid[axis] = get_axis_size(config, config->grid, axis);
  }
  return WAVE64_OK;
}

enum wave64_result wave64_queue_set_scratch(struct wave64_queue* queue, uint64_t address, uint64_t bytes) {
  if (queue->type != WAVE64_QUEUE_TYPE_AQL || address % SCRATCH_UNIT_BYTES != 0) return WAVE64_BAD_ARGUMENT;
  if (!wave64_queue_drained(queue)) return WAVE64_QUEUE_BUSY;
  const uint64_t kib = bytes / SCRATCH_UNIT_BYTES;
  queue->scratch_address = address;
  queue->scratch_kib = kib < UINT32_MAX ? (uint32_t)kib : UINT32_MAX;
  return wave64_give_scratch(queue, address, 0, 0);
}

static uint32_t get_max(uint32_t first, uint32_t second) { return first > second ? first : second; }

/// The partition applies to the pending packets too, so it must also fit those.
static enum wave64_result partition_scratch(struct wave64_queue* queue, const struct wave64_dispatch_packet* packet) {
  const uint64_t wave_bytes = (uint64_t)packet->private_segment_size * WAVE_SIZE;
  const uint32_t wave_kib = (uint32_t)((wave_bytes + SCRATCH_UNIT_BYTES - 1) / SCRATCH_UNIT_BYTES);
  if (wave_kib == 0) return WAVE64_OK;
  const uint32_t work_items = (uint32_t)packet->workgroup[0] * packet->workgroup[1] * packet->workgroup[2];
  const uint32_t group_waves = (work_items + WAVE_SIZE - 1) / WAVE_SIZE;
  const uint32_t partition = ((volatile struct wave64_queue_descriptor*)queue->memory.pointer)->scratch_ring;
  const uint32_t current_kib = partition >> WAVE64_SCRATCH_KIB_SHIFT & WAVE64_SCRATCH_MAX_KIB;

  const bool is_drained = wave64_queue_drained(queue);
  const uint32_t min_waves = is_drained ? group_waves : get_max(group_waves, queue->scratch_group_waves);
  if (current_kib < wave_kib || (partition & WAVE64_SCRATCH_MAX_WAVES) < group_waves) {
    if (wave_kib > WAVE64_SCRATCH_MAX_KIB || queue->scratch_kib / wave_kib < group_waves) return WAVE64_NO_SCRATCH;
    const uint32_t new_kib = is_drained ? wave_kib : get_max(wave_kib, current_kib);
    if (queue->scratch_kib / new_kib < min_waves) return WAVE64_QUEUE_BUSY;
    wave64_give_scratch(queue, queue->scratch_address, new_kib, queue->scratch_kib / new_kib);
  }
  queue->scratch_group_waves = min_waves;
  return WAVE64_OK;
}

enum wave64_result wave64_launch(struct wave64_queue* queue, const struct wave64_kernel* kernel,
                                 const struct wave64_launch_config* config) {
  if (queue->type != WAVE64_QUEUE_TYPE_AQL) return WAVE64_BAD_ARGUMENT;
  struct wave64_dispatch_packet packet;
  enum wave64_result result = wave64_prepare_launch(kernel, config, queue->memory.address, &packet);
  if (result != WAVE64_OK) return result;
  if (packet.group_segment_size != 0 && packet.group_segment_size > wave64_read(queue->device, WAVE64_REG_LDS_BYTES))
    return WAVE64_LDS_TOO_LARGE;
  result = partition_scratch(queue, &packet);
  return result == WAVE64_OK ? wave64_submit(queue, &packet) : result;
}
