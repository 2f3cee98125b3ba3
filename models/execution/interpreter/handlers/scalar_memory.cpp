// Micro-ops for SMEM and SMRD.
#include <wave64/models/execution/interpreter/buffer_resource.h>
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/memory_micro_ops.h>

namespace wave64::isa {
namespace {

// Source 0 of a micro-op is the base, source 1 the data, and source 2 the offset register, with the offset in bytes as
// its constant. `immediate` is the size in bytes.

enum class base_kind : u8 { pointer, scratch, buffer };

struct scalar_range {
  u64 address;
  u64 byte_count;  ///< The bytes that are in range
};

constexpr u64 align_to_dword(u64 byte_count) { return byte_count & ~u64{3}; }

/// The two low bits of the base, the offset register and the immediate offset are cleared before the addition.
template <base_kind Base>
scalar_range get_scalar_range(const wave& w, const micro_op& op) {
  const u64 offset = align_to_dword(u64{w.file[op.sources[2].offset]} * (Base == base_kind::scratch ? 64 : 1)) +
                     std::bit_cast<u64>(op.sources[2].constant);
  if (Base != base_kind::buffer) return {align_to_dword(op.sources[0].read_qword(w)) + offset, op.immediate};
  const auto resource = buffer_resource::read_from(w, op.sources[0].offset);
  const bool counts_bytes =
      resource.get_stride() == 0 || has_feature(op.origin->decoded.machine, feature::buffer_size_in_bytes);
  const u64 size = align_to_dword(u64{resource.get_record_count()} * (counts_bytes ? 1 : resource.get_stride()));
  return {align_to_dword(resource.get_base()) + offset, offset < size ? std::min<u64>(size - offset, op.immediate) : 0};
}

const micro_op* raise_scalar_fault(wave& w, const micro_op* op, u64 address, access_kind kind, lane_status status) {
  w.fault = {0, address, kind, status};
  return stop_wave(w, op, wave_event::memory_fault);
}

/// Loads into a temporary, so that a faulting load preserves its registers for the retry.
[[gnu::noinline]] const micro_op* load_through_host(wave& w, const micro_op* op, u64 address, u64 byte_count) {
  const auto loaded = std::as_writable_bytes(std::span(&w.file[slots::result], op->immediate / 4));
  std::ranges::fill(loaded, std::byte{});
  const lane_status status = w.host->access_scalars(address, loaded.first(byte_count), access_kind::read);
  if (status != lane_status::ok) return raise_scalar_fault(w, op, address, access_kind::read, status);
  std::memcpy(&w.file[op->result], loaded.data(), loaded.size());
  if (op->origin->decoded.memory.cache.glc) {
    w.host->poll(w, op->origin->pc, address ^ w.file[op->result]);
  } else {
    op->origin->dmi_cache = w.host->get_scalar_dmi_region(address);
  }
  return op + 1;
}

template <base_kind Base, unsigned Dwords>
const micro_op* load_scalars(wave& w, const micro_op* op) {
  const auto [address, byte_count] = get_scalar_range<Base>(w, *op);
  const cached_dmi_region& region = op->origin->dmi_cache;
  if ((Base == base_kind::buffer && byte_count != 4 * Dwords) || !region.contains(address, 4 * Dwords)) [[unlikely]] {
    return load_through_host(w, op, address, byte_count);
  }
  std::memcpy(&w.file[op->result], region.region.at(address), 4 * Dwords);
  return run_next(w, op);
}

template <base_kind Base>
const micro_op* store_scalars(wave& w, const micro_op* op) {
  const auto [address, byte_count] = get_scalar_range<Base>(w, *op);
  const auto data = std::as_writable_bytes(std::span(&w.file[op->sources[1].offset], byte_count / 4));
  const lane_status status = w.host->access_scalars(address, data, access_kind::write);
  return status == lane_status::ok ? run_next(w, op) : raise_scalar_fault(w, op, address, access_kind::write, status);
}

/// Issued to the L2's atomic unit as a single-lane request.
template <base_kind Base>
const micro_op* run_scalar_atomic(wave& w, const micro_op* op) {
  const auto [address, byte_count] = get_scalar_range<Base>(w, *op);
  lane_request& request = begin_request(w, *op);
  const unsigned dword_count = request.dwords();
  request.mask = byte_count == request.size ? 1 : 0;
  request.addresses.set_strided(address, 0);
  for (unsigned n = 0; n < op->origin->decoded.sources[1].dwords(); ++n) {
    request.write_data[n < dword_count ? n : lane_request::second_operand + n - dword_count][0] =
        w.file[op->sources[1].offset + n];
  }
  if (!perform_request(w)) return stop_wave(w, op, wave_event::memory_fault);
  for (unsigned n = 0; request.returns && n < dword_count; ++n)
    w.file[op->result + n] = request.mask != 0 ? request.read_data[n][0] : 0;
  return run_next(w, op);
}

template <bool RealTime>
const micro_op* read_clock(wave& w, const micro_op* op) {
  w.cycles += op->origin->cumulative_cycles;
  w.set_scalar(op->result, w.host->get_time(w, RealTime));
  w.cycles -= op->origin->cumulative_cycles;
  w.host->poll(w, op->origin->pc, std::nullopt);
  return run_next(w, op);
}

/// The cache is empty in loosely timed mode, but a loop that invalidates it polls memory with plain loads.
const micro_op* invalidate_scalar_cache(wave& w, const micro_op* op) {
  w.host->poll(w, op->origin->pc, 0);
  return run_next(w, op);
}

template <base_kind Base>
handler select_scalar_access_handler(const lane_access& access) {
  if (access.command == lane_command::store) return store_scalars<Base>;
  if (access.command == lane_command::atomic) return run_scalar_atomic<Base>;
  constexpr std::array<handler, 5> loads{load_scalars<Base, 1>, load_scalars<Base, 2>, load_scalars<Base, 4>,
                                         load_scalars<Base, 8>, load_scalars<Base, 16>};
  return loads.at(static_cast<std::size_t>(std::countr_zero(access.dwords())));
}

template <base_kind Base>
void lower_scalar_memory(micro_op_builder& builder) {
  const i32 encoded = builder.get_decoded().memory.offset;
  const u64 immediate_bytes =
      !uses_si_encodings(builder.options.machine) ? static_cast<u64>(i64{encoded}) : u64{static_cast<u32>(encoded)} * 4;
  source offset = builder.read_source(2);
  offset.constant = source::from_constant(align_to_dword(immediate_bytes)).constant;
  builder.get_current().access = get_lane_access(builder);
  const lane_access& access = builder.get_definition().memory.access;
  builder.add(select_scalar_access_handler<Base>(access), builder.get_result_slot(),
              {builder.read_source(0), builder.read_source(1), offset}, access.size);
}

}  // namespace

void add_scalar_memory_handlers(handler_table& table) {
  table.bind(operation_kind::scalar_access, lower_scalar_memory<base_kind::pointer>);
  table.bind(operation_kind::scalar_scratch_access, lower_scalar_memory<base_kind::scratch>);
  table.bind(operation_kind::scalar_buffer_access, lower_scalar_memory<base_kind::buffer>);
  table.bind(operation_kind::read_shader_clock, lower_single_op, read_clock<false>);
  table.bind(operation_kind::read_real_time_clock, lower_single_op, read_clock<true>);
  table.bind(operation_kind::invalidate_scalar_cache, lower_single_op, invalidate_scalar_cache);
  table.bind(operation_kind::probe_translation, lower_no_op);
}

}  // namespace wave64::isa
