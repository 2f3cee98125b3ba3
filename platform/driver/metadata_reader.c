#include "metadata_reader.h"

#include "byte_range.h"

// MessagePack

enum token_type { TOKEN_OTHER, TOKEN_UNSIGNED, TOKEN_STRING, TOKEN_ARRAY, TOKEN_MAP };

/// A scalar, or the header of a container. Booleans are unsigned.
struct token {
  enum token_type type;
  uint64_t number;  ///< The value, or a container's entry count
  struct wave64_bytes string;
};

/// After the first error, `input` is empty and every read returns 0.
struct parser {
  struct wave64_bytes input;
  bool has_failed;
};

static void check_syntax(struct parser* parser, bool is_valid) {
  if (is_valid) return;
  parser->input.size = 0;
  parser->has_failed = true;
}

static struct wave64_bytes take_input(struct parser* parser, uint64_t size) {
  struct wave64_bytes bytes = {parser->input.data, 0};
  check_syntax(parser, size <= parser->input.size && take_prefix(&parser->input, size, &bytes));
  return bytes;
}

static uint64_t take_big_endian(struct parser* parser, unsigned size) {
  const struct wave64_bytes bytes = take_input(parser, size);
  uint64_t value = 0;
  for (size_t n = 0; n < bytes.size; ++n) value = value << 8 | (unsigned char)bytes.data[n];
  return value;
}

static struct token make_token(enum token_type type, uint64_t number) {
  return (struct token){.type = type, .number = number};
}

static struct token take_payload(struct parser* parser, enum token_type type, uint64_t size) {
  return (struct token){.type = type, .string = take_input(parser, size)};
}

static struct token take_token(struct parser* parser) {
  const unsigned tag = (unsigned)take_big_endian(parser, 1);
  if (tag <= 0x7f) return make_token(TOKEN_UNSIGNED, tag);
  if (tag <= 0x8f) return make_token(TOKEN_MAP, tag & 15);
  if (tag <= 0x9f) return make_token(TOKEN_ARRAY, tag & 15);
  if (tag <= 0xbf) return take_payload(parser, TOKEN_STRING, tag & 31);
  check_syntax(parser, tag != 0xc1);
  if (tag <= 0xc1 || tag >= 0xe0) return make_token(TOKEN_OTHER, 0);  // Nil, or a negative integer
  if (tag <= 0xc3) return make_token(TOKEN_UNSIGNED, tag - 0xc2);
  // Binary data, extensions and floating-point numbers.
  if (tag <= 0xc6) return take_payload(parser, TOKEN_OTHER, take_big_endian(parser, 1U << (tag - 0xc4)));
  if (tag <= 0xc9) return take_payload(parser, TOKEN_OTHER, take_big_endian(parser, 1U << (tag - 0xc7)) + 1);
  if (tag <= 0xcb) return take_payload(parser, TOKEN_OTHER, 4U << (tag - 0xca));
  if (tag <= 0xcf) return make_token(TOKEN_UNSIGNED, take_big_endian(parser, 1U << (tag - 0xcc)));
  if (tag <= 0xd3) {
    const bool is_negative = read_integer(parser->input, 0, 1) >= 0x80;
    return make_token(is_negative ? TOKEN_OTHER : TOKEN_UNSIGNED, take_big_endian(parser, 1U << (tag - 0xd0)));
  }
  if (tag <= 0xd8) return take_payload(parser, TOKEN_OTHER, (1U << (tag - 0xd4)) + 1);
  if (tag <= 0xdb) return take_payload(parser, TOKEN_STRING, take_big_endian(parser, 1U << (tag - 0xd9)));
  return make_token(tag <= 0xdd ? TOKEN_ARRAY : TOKEN_MAP, take_big_endian(parser, 2U << (tag & 1)));
}

static void skip_values(struct parser* parser, uint64_t count) {
  for (; count != 0 && !parser->has_failed; --count) {
    const struct token token = take_token(parser);
    count += token.type == TOKEN_ARRAY ? token.number : token.type == TOKEN_MAP ? 2 * token.number : 0;
    check_syntax(parser, count - 1 <= parser->input.size);
  }
}

/// Returns an unsigned value or an entry count.
static uint32_t take_number(struct parser* parser, enum token_type type, uint32_t max) {
  const struct token token = take_token(parser);
  check_syntax(parser, token.type == type && token.number <= max);
  return parser->has_failed ? 0 : (uint32_t)token.number;
}

static uint32_t take_unsigned(struct parser* parser, uint32_t max) { return take_number(parser, TOKEN_UNSIGNED, max); }

/// Each entry has at least one byte, which bounds the caller's loop.
static uint32_t take_entry_count(struct parser* parser, enum token_type type) {
  return take_number(parser, type, parser->input.size < UINT32_MAX ? (uint32_t)parser->input.size : UINT32_MAX);
}

static struct wave64_bytes take_string(struct parser* parser) {
  const struct token token = take_token(parser);
  check_syntax(parser, token.type == TOKEN_STRING);
  return token.string;
}

// The keys of LLVM's AMDGPUUsage, "Code Object V3 Metadata" and later

static void parse_parameter(struct parser* parser, struct wave64_parameter* parameter) {
  *parameter = (struct wave64_parameter){.offset = UINT32_MAX, .size = UINT32_MAX, .pointee_alignment = 1};
  for (uint32_t count = take_entry_count(parser, TOKEN_MAP); count != 0 && !parser->has_failed; --count) {
    const struct wave64_bytes key = take_string(parser);
    if (equals_string(key, ".value_kind")) {
      parameter->kind = take_string(parser);
    } else if (equals_string(key, ".offset")) {
      parameter->offset = take_unsigned(parser, WAVE64_MAX_KERNARG_BYTES);
    } else if (equals_string(key, ".size")) {
      parameter->size = take_unsigned(parser, WAVE64_MAX_KERNARG_BYTES);
    } else if (equals_string(key, ".name")) {
      parameter->name = take_string(parser);
    } else if (equals_string(key, ".type_name")) {
      parameter->type_name = take_string(parser);
    } else if (equals_string(key, ".pointee_align")) {
      parameter->pointee_alignment = take_unsigned(parser, UINT32_MAX);
    } else {
      skip_values(parser, 1);
    }
  }
  check_syntax(parser, parameter->kind.data != NULL && parameter->offset != UINT32_MAX &&
                           parameter->size != UINT32_MAX && parameter->pointee_alignment != 0);
}

bool wave64_metadata_take_parameter(struct wave64_bytes* parameters, struct wave64_parameter* parameter) {
  struct parser parser = {*parameters, false};
  parse_parameter(&parser, parameter);
  *parameters = parser.input;
  return !parser.has_failed;
}

/// One entry of `amdhsa.kernels`.
struct kernel_entry {
  struct wave64_kernel kernel;
  struct wave64_bytes name;
  struct wave64_bytes language;
  uint32_t language_major_version;
  uint32_t parameters_end;
  bool has_kernarg_size;
  bool has_uniform_workgroups;
  bool has_type_names;
  bool has_size_parameters;
};

static void parse_parameters(struct parser* parser, struct kernel_entry* entry) {
  uint32_t count = take_entry_count(parser, TOKEN_ARRAY);
  entry->kernel.parameters = parser->input;
  for (; count != 0 && !parser->has_failed; --count) {
    struct wave64_parameter parameter;
    parse_parameter(parser, &parameter);
    const uint32_t end = parameter.offset + parameter.size;
    if (end > entry->parameters_end) entry->parameters_end = end;
    entry->has_type_names |= parameter.type_name.size != 0;
    entry->has_size_parameters |= has_prefix(parameter.kind, "hidden_block_count") ||
                                  has_prefix(parameter.kind, "hidden_group_size") ||
                                  has_prefix(parameter.kind, "hidden_remainder");
  }
  entry->kernel.parameters.size -= parser->input.size;
}

static void parse_kernel_value(struct parser* parser, struct wave64_bytes key, struct kernel_entry* entry) {
  struct wave64_kernel* kernel = &entry->kernel;
  if (equals_string(key, ".name")) {
    entry->name = take_string(parser);
  } else if (equals_string(key, ".symbol")) {
    kernel->symbol = take_string(parser);
  } else if (equals_string(key, ".args")) {
    parse_parameters(parser, entry);
  } else if (equals_string(key, ".kernarg_segment_size")) {
    kernel->kernarg_bytes = take_unsigned(parser, WAVE64_MAX_KERNARG_BYTES);
    entry->has_kernarg_size = true;
  } else if (equals_string(key, ".kernarg_segment_align")) {
    kernel->kernarg_alignment = take_unsigned(parser, UINT32_MAX);
  } else if (equals_string(key, ".max_flat_workgroup_size")) {
    kernel->max_workgroup = take_unsigned(parser, UINT32_MAX);
  } else if (equals_string(key, ".reqd_workgroup_size")) {
    check_syntax(parser, take_entry_count(parser, TOKEN_ARRAY) == 3);
    for (unsigned axis = 0; axis < 3; ++axis) kernel->required_workgroup[axis] = take_unsigned(parser, UINT32_MAX);
  } else if (equals_string(key, ".uses_dynamic_stack")) {
    kernel->has_dynamic_stack = take_unsigned(parser, UINT32_MAX) != 0;
  } else if (equals_string(key, ".uniform_work_group_size")) {
    entry->has_uniform_workgroups = take_unsigned(parser, UINT32_MAX) != 0;
  } else if (equals_string(key, ".language")) {
    entry->language = take_string(parser);
  } else if (equals_string(key, ".language_version")) {
    const uint32_t count = take_entry_count(parser, TOKEN_ARRAY);
    if (count == 0) return;
    entry->language_major_version = take_unsigned(parser, UINT32_MAX);
    skip_values(parser, count - 1);
  } else {
    skip_values(parser, 1);
  }
}

/// For a kernel that has no language, the descriptor may still rule them out.
static bool supports_partial_workgroups(const struct kernel_entry* entry, uint32_t code_version) {
  if (entry->has_uniform_workgroups) return false;
  if (entry->language.size == 0) return !entry->has_size_parameters;
  // HIP inherits the language "OpenCL C" 2.0 from the device libraries, but its parameters have no type names.
  const bool is_opencl = equals_string(entry->language, "OpenCL C") && entry->has_type_names;
  // Before v5, the metadata does not record -cl-uniform-work-group-size.
  return is_opencl && entry->language_major_version >= 2 && code_version >= 5;
}

static void visit_kernel_entry(struct parser* parser, uint32_t code_version, wave64_kernel_visitor* visit,
                               void* context) {
  struct kernel_entry entry = {.kernel = {.has_metadata = true, .max_workgroup = UINT32_MAX}};
  for (uint32_t count = take_entry_count(parser, TOKEN_MAP); count != 0 && !parser->has_failed; --count)
    parse_kernel_value(parser, take_string(parser), &entry);
  check_syntax(parser, entry.name.data != NULL && entry.kernel.symbol.data != NULL && entry.has_kernarg_size);
  if (parser->has_failed) return;
  if (entry.parameters_end > entry.kernel.kernarg_bytes) entry.kernel.kernarg_bytes = entry.parameters_end;
  entry.kernel.has_language = entry.language.size != 0;
  entry.kernel.supports_partial_workgroups = supports_partial_workgroups(&entry, code_version);
  visit(context, entry.name, &entry.kernel);
}

bool wave64_metadata_visit_kernels(struct wave64_bytes note, uint32_t code_version, wave64_kernel_visitor* visit,
                                   void* context) {
  struct parser parser = {note, false};
  bool has_kernel_list = false;
  for (uint32_t count = take_entry_count(&parser, TOKEN_MAP); count != 0 && !parser.has_failed; --count) {
    if (!equals_string(take_string(&parser), "amdhsa.kernels")) {
      skip_values(&parser, 1);
      continue;
    }
    has_kernel_list = true;
    for (uint32_t n = take_entry_count(&parser, TOKEN_ARRAY); n != 0 && !parser.has_failed; --n)
      visit_kernel_entry(&parser, code_version, visit, context);
  }
  return has_kernel_list && !parser.has_failed;
}
