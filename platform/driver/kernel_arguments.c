#include "kernel_arguments.h"

#include "byte_range.h"
#include "metadata_reader.h"

struct wave64_argument wave64_buffer_argument(uint64_t address) {
  return (struct wave64_argument){.kind = WAVE64_ARGUMENT_BUFFER, .address = address};
}

struct wave64_argument wave64_value_argument(const void* value, size_t bytes) {
  return (struct wave64_argument){.kind = WAVE64_ARGUMENT_VALUE, .value = value, .bytes = bytes};
}

struct wave64_argument wave64_lds_argument(uint32_t bytes) {
  return (struct wave64_argument){.kind = WAVE64_ARGUMENT_LDS, .bytes = bytes};
}

struct kernarg_writer {
  const struct wave64_kernel* kernel;
  const struct wave64_launch_config* config;
  uint64_t queue_address;
  char* kernarg;
  struct wave64_launch_layout* layout;
};

static uint32_t add_saturating(uint32_t first, uint64_t second) {
  return second < UINT32_MAX - first ? first + (uint32_t)second : UINT32_MAX;
}

/// In 32 bits, since a 32-bit CPU would need a library for a 64-bit division.
static uint32_t align_saturating(uint32_t value, uint32_t alignment) {
  return add_saturating(value, (alignment - value % alignment) % alignment);
}

static void write_number(const struct kernarg_writer* writer, const struct wave64_parameter* parameter,
                         uint64_t number) {
  if (writer->kernarg != NULL) write_integer(writer->kernarg + parameter->offset, number, parameter->size);
}

static bool is_padded_vec3(const struct wave64_parameter* parameter, const struct wave64_argument* argument) {
  const struct wave64_bytes type = parameter->type_name;
  return type.size != 0 && type.data[type.size - 1] == '3' && argument->element_bytes != 0 &&
         argument->bytes == 3 * (uint64_t)argument->element_bytes &&
         parameter->size == 4 * (uint64_t)argument->element_bytes;
}

static enum wave64_result write_explicit(const struct kernarg_writer* writer, const struct wave64_parameter* parameter,
                                         const struct wave64_argument* argument) {
  const bool expects_lds = equals_string(parameter->kind, "dynamic_shared_pointer");
  const bool expects_value = equals_string(parameter->kind, "by_value");
  if (!expects_lds && !expects_value && !equals_string(parameter->kind, "global_buffer"))
    return WAVE64_UNSUPPORTED_ARGUMENT;
  if (expects_lds != (argument->kind == WAVE64_ARGUMENT_LDS)) return WAVE64_WRONG_ARGUMENT_KIND;
  switch (argument->kind) {
  case WAVE64_ARGUMENT_BUFFER:
    // Assembly often declares its pointers as nameless values.
    if (parameter->size != sizeof argument->address || (expects_value && parameter->type_name.size != 0))
      return WAVE64_WRONG_ARGUMENT_KIND;
    write_number(writer, parameter, argument->address);
    return WAVE64_OK;
  case WAVE64_ARGUMENT_VALUE:
    if (argument->bytes != parameter->size && !is_padded_vec3(parameter, argument)) return WAVE64_WRONG_ARGUMENT_SIZE;
    if (argument->value == NULL && argument->bytes != 0) return WAVE64_BAD_ARGUMENT;
    if (writer->kernarg != NULL)
      copy_bytes(writer->kernarg + parameter->offset, (struct wave64_bytes){argument->value, argument->bytes});
    return WAVE64_OK;
  case WAVE64_ARGUMENT_LDS: {
    const uint32_t start = align_saturating(writer->layout->lds_bytes, parameter->pointee_alignment);
    write_number(writer, parameter, start);
    writer->layout->lds_bytes = add_saturating(start, argument->bytes);
    return WAVE64_OK;
  }
  }
  return WAVE64_BAD_ARGUMENT;
}

/// `stem` lacks the suffix _x, _y or _z.
static bool get_axis_value(const struct wave64_launch_config* config, struct wave64_bytes stem, unsigned axis,
                           uint64_t* value) {
  const uint32_t grid = get_axis_size(config, config->grid, axis);
  const uint32_t workgroup = get_axis_size(config, config->workgroup, axis);
  if (equals_string(stem, "hidden_global_offset_")) {
    *value = axis < config->dimensions ? config->global_offset[axis] : 0;
  } else if (equals_string(stem, "hidden_block_count_")) {
    *value = grid / workgroup;
  } else if (equals_string(stem, "hidden_group_size_")) {
    *value = workgroup;
  } else if (equals_string(stem, "hidden_remainder_")) {
    *value = grid % workgroup;
  } else {
    return false;
  }
  return true;
}

static enum wave64_result get_service_address(const struct wave64_launch_config* config, struct wave64_bytes kind,
                                              uint64_t* address) {
  static const char kinds[WAVE64_SERVICE_COUNT][32] = {[WAVE64_SERVICE_PRINTF_BUFFER] = "hidden_printf_buffer",
                                                       [WAVE64_SERVICE_HOSTCALL_BUFFER] = "hidden_hostcall_buffer",
                                                       [WAVE64_SERVICE_HEAP] = "hidden_heap_v1",
                                                       [WAVE64_SERVICE_DEFAULT_QUEUE] = "hidden_default_queue",
                                                       [WAVE64_SERVICE_COMPLETION_ACTION] = "hidden_completion_action",
                                                       [WAVE64_SERVICE_MULTIGRID_SYNC] = "hidden_multigrid_sync_arg"};
  const bool allows_null = (config->flags & WAVE64_ALLOW_NULL_SERVICES) != 0;
  for (unsigned service = 0; service < WAVE64_SERVICE_COUNT; ++service) {
    if (!equals_string(kind, kinds[service])) continue;
    *address = config->services[service];
    return *address != 0 || allows_null ? WAVE64_OK : WAVE64_MISSING_SERVICE;
  }
  return allows_null ? WAVE64_OK : WAVE64_UNSUPPORTED_ARGUMENT;
}

static enum wave64_result write_hidden(const struct kernarg_writer* writer, const struct wave64_parameter* parameter) {
  const struct wave64_bytes kind = parameter->kind;
  const struct wave64_bytes stem = {kind.data, kind.size - 1};
  const unsigned axis = (unsigned)(kind.data[stem.size] - 'x');
  enum wave64_result result = WAVE64_OK;
  uint64_t value = 0;
  if (equals_string(kind, "hidden_grid_dims")) {
    value = writer->config->dimensions;
  } else if (equals_string(kind, "hidden_dynamic_lds_size")) {
    value = writer->layout->lds_bytes - writer->kernel->lds_bytes;
  } else if (equals_string(kind, "hidden_private_base")) {
    value = WAVE64_SCRATCH_APERTURE_HIGH;
  } else if (equals_string(kind, "hidden_shared_base")) {
    value = WAVE64_GROUP_APERTURE_HIGH;
  } else if (equals_string(kind, "hidden_queue_ptr")) {
    value = writer->queue_address;
  } else if (!equals_string(kind, "hidden_none") &&
             (axis >= 3 || !get_axis_value(writer->config, stem, axis, &value))) {
    result = get_service_address(writer->config, kind, &value);
  }
  write_number(writer, parameter, value);
  return result;
}

/// Advances to the next parameter that is hidden, or to the next that is not.
static bool take_parameter(struct wave64_bytes* parameters, bool is_hidden, struct wave64_parameter* parameter) {
  while (wave64_metadata_take_parameter(parameters, parameter)) {
    if (has_prefix(parameter->kind, "hidden_") == is_hidden) return true;
  }
  return false;
}

static enum wave64_result write_described_arguments(const struct kernarg_writer* writer) {
  struct wave64_parameter* parameter = &writer->layout->error_parameter;
  size_t explicit_count = 0;
  for (struct wave64_bytes rest = writer->kernel->parameters; take_parameter(&rest, false, parameter);)
    ++explicit_count;
  if (explicit_count != writer->config->argument_count) return WAVE64_WRONG_ARGUMENT_COUNT;

  uint32_t* index = &writer->layout->error_index;
  for (struct wave64_bytes rest = writer->kernel->parameters; take_parameter(&rest, false, parameter); ++*index) {
    const enum wave64_result result = write_explicit(writer, parameter, &writer->config->arguments[*index]);
    if (result != WAVE64_OK) return result;
  }
  // Hidden arguments come last, because one of them is the size of the LDS that the explicit ones allocate.
  for (struct wave64_bytes rest = writer->kernel->parameters; take_parameter(&rest, true, parameter);) {
    const enum wave64_result result = write_hidden(writer, parameter);
    if (result != WAVE64_OK) return result;
  }
  return WAVE64_OK;
}

static enum wave64_result write_inferred_arguments(const struct kernarg_writer* writer) {
  struct wave64_launch_layout* layout = writer->layout;
  for (uint32_t end = 0; layout->error_index < writer->config->argument_count; ++layout->error_index) {
    const struct wave64_argument* argument = &writer->config->arguments[layout->error_index];
    const bool is_value = argument->kind == WAVE64_ARGUMENT_VALUE;
    const bool is_lds = argument->kind == WAVE64_ARGUMENT_LDS;
    const uint32_t size = is_value ? add_saturating(0, argument->bytes) : is_lds ? 4 : 8;
    // The lowest set bit of a scalar's size is its natural alignment.
    const uint32_t alignment = is_value && argument->element_bytes != 0 ? argument->element_bytes : size & -size;
    const uint32_t offset = alignment != 0 ? align_saturating(end, alignment) : end;
    end = add_saturating(offset, size);
    if (end > WAVE64_MAX_KERNARG_BYTES) return WAVE64_KERNARG_TOO_LARGE;
    if (end > layout->kernarg_bytes) layout->kernarg_bytes = end;
    layout->error_parameter =
        (struct wave64_parameter){.kind = make_string(is_lds ? "dynamic_shared_pointer" : "by_value"),
                                  .offset = offset,
                                  .size = size,
                                  .pointee_alignment = 16};
    const enum wave64_result result = write_explicit(writer, &layout->error_parameter, argument);
    if (result != WAVE64_OK) return result;
  }
  return WAVE64_OK;
}

enum wave64_result wave64_pack_arguments(const struct wave64_kernel* kernel, const struct wave64_launch_config* config,
                                         uint64_t queue_address, char* kernarg, struct wave64_launch_layout* layout) {
  const uint32_t stack_bytes =
      config->dynamic_stack_bytes != 0 ? config->dynamic_stack_bytes : WAVE64_DEFAULT_STACK_BYTES;
  *layout = (struct wave64_launch_layout){
      .kernarg_bytes = kernel->kernarg_bytes,
      .lds_bytes = add_saturating(kernel->lds_bytes, config->dynamic_lds_bytes),
      .scratch_bytes = add_saturating(kernel->scratch_bytes, kernel->has_dynamic_stack ? stack_bytes : 0)};
  if (kernel->kernarg_bytes > WAVE64_MAX_KERNARG_BYTES) return WAVE64_KERNARG_TOO_LARGE;
  if (config->arguments == NULL && config->argument_count != 0) return WAVE64_BAD_ARGUMENT;
  const struct kernarg_writer writer = {kernel, config, queue_address, kernarg, layout};
  if (kernel->has_metadata) return write_described_arguments(&writer);
  return (config->flags & WAVE64_ALLOW_INFERRED_LAYOUT) != 0 ? write_inferred_arguments(&writer) : WAVE64_NO_METADATA;
}
