#include <cstring>

#include <wave64/models/compute_unit/global_memory_pipeline.h>
#include <wave64/models/compute_unit/timed/global_memory_pipeline_timing.h>
#include <wave64/models/isa/atomic_alu.h>

namespace wave64 {
namespace {

using sc_core::sc_time;

/// The lanes of `misaligned` whose element crosses a dword boundary.
lane_mask find_straddling_lanes(const lane_request& request, lane_mask misaligned) {
  lane_mask straddling = 0;
  for (const unsigned lane : lanes_of(misaligned)) {
    if (request.addresses[lane] % 4 + request.size > 4) straddling |= lane_bit(lane);
  }
  return straddling;
}

/// `memcpy` uses the host's widest vectors.
void copy_dwords(lane_data& destination, const lane_data& source, std::size_t dword_count) {
  std::memcpy(&destination, &source, dword_count * sizeof(lane_dwords));
}

void send(lane_initiator_socket& socket, lane_payload& payload, sc_time& delay) {
  begin_request(payload);
  socket.b_transport(payload, delay);
}

void merge_failures(lane_request& parent_request, const lane_request& sub_request) {
  for (const unsigned lane : lanes_of(sub_request.failed))
    parent_request.fail(lane_bit(lane), sub_request.failure[lane]);
}

bool may_access_aperture(const lane_request& request) {
  const auto is_aperture = [&](u64 address) {
    return address >> 32 == request.group_aperture || address >> 32 == request.scratch_aperture;
  };
  return request.addresses.wide || is_aperture(request.addresses.base) ||
         is_aperture(request.addresses.base + 0xffffffff);
}

}  // namespace

void merge_results(lane_request& parent_request, const lane_request& sub_request) {
  merge_failures(parent_request, sub_request);
  if (parent_request.command == lane_command::store) return;
  if (sub_request.mask == parent_request.mask)
    return copy_dwords(parent_request.read_data, sub_request.read_data, parent_request.dwords());
  for (unsigned dword = 0; dword < parent_request.dwords(); ++dword) {
    for (const unsigned lane : lanes_of(sub_request.mask))
      parent_request.read_data[dword][lane] = sub_request.read_data[dword][lane];
  }
}

global_memory_pipeline::global_memory_pipeline(const sc_core::sc_module_name& name, vector_path path,
                                               lds_timing* timed_lds)
    : sc_module(name),
      timing(timed_lds != nullptr ? std::make_unique<global_memory_pipeline_timing>(*this, *timed_lds) : nullptr),
      moves_(lane_moves::get_for_path(path)) {}

global_memory_pipeline::~global_memory_pipeline() = default;

void global_memory_pipeline::serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_time& delay) {
  if (request.space == segment::global || (request.space == segment::flat && !may_access_aperture(request)))
      [[likely]] {
    return to_memory.b_transport(payload, request, delay);
  }
  if (request.space == segment::group) return to_lds.b_transport(payload, request, delay);
  serve_split(payload, request, delay);
}

[[gnu::noinline]] void global_memory_pipeline::serve_split(::tlm::tlm_generic_payload& payload, lane_request& request,
                                                           sc_time& delay) {
  if (request.space == segment::flat) {
    route_flat(request, delay);
  } else {
    access_scratch(request, request.mask, delay);
  }
  end_request(payload, request);
}

/// A request for `lanes` of `parent_request`, with its write data. The caller sets the addresses.
global_memory_pipeline::sub_request_handle global_memory_pipeline::create_sub_request(
    const lane_request& parent_request, lane_mask lanes, segment space) {
  sub_request_handle payload = sub_requests_.acquire();
  lane_request& request = payload->lanes();
  static_cast<lane_access&>(request) = parent_request;
  static_cast<segment_layout&>(request) = parent_request;
  request.space = space;
  request.address_space = parent_request.address_space;
  request.origin = parent_request.origin;
  request.mask = lanes;
  const std::size_t dword_count = parent_request.command == lane_command::load    ? 0
                                  : parent_request.command == lane_command::store ? parent_request.dwords()
                                                                                  : 4;
  copy_dwords(request.write_data, parent_request.write_data, dword_count);
  return payload;
}

[[gnu::noinline]] void global_memory_pipeline::route_flat(lane_request& request, sc_time& delay) {
  lane_mask group_lanes = 0;
  lane_mask scratch_lanes = 0;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    group_lanes |= lane_mask{request.addresses[lane] >> 32 == request.group_aperture} << lane;
    scratch_lanes |= lane_mask{request.addresses[lane] >> 32 == request.scratch_aperture} << lane;
  }
  if (const lane_mask lanes = request.mask & group_lanes) {
    const sub_request_handle payload = create_sub_request(request, lanes, segment::group);
    lane_request& lds_request = payload->lanes();
    lds_request.denormals = request.group_denormals;
    lds_request.addresses.base = 0;
    lds_request.addresses.wide = false;
    lds_request.addresses.low = request.addresses.low;
    for (u32& low : lds_request.addresses.low) low += static_cast<u32>(request.addresses.base);
    send(to_lds, *payload, delay);
    merge_results(request, lds_request);
  }
  if (const lane_mask lanes = request.mask & scratch_lanes) access_scratch(request, lanes, delay);
  if (const lane_mask lanes = request.mask & ~group_lanes & ~scratch_lanes) {
    const sub_request_handle payload = create_sub_request(request, lanes, segment::global);
    payload->lanes().addresses = request.addresses;
    send(to_memory, *payload, delay);
    merge_results(request, payload->lanes());
  }
}

/// Scratch is private to a lane, so an atomic is a load and a store.
void global_memory_pipeline::access_scratch(lane_request& request, lane_mask lanes, sc_time& delay) {
  if (request.command != lane_command::atomic) return move_scratch(request, lanes, delay);
  const sub_request_handle payload = create_sub_request(request, lanes, segment::scratch);
  lane_request& non_atomic = payload->lanes();
  non_atomic.addresses = request.addresses;
  non_atomic.failed = 0;
  non_atomic.command = lane_command::load;
  move_scratch(non_atomic, lanes, delay);
  for (const unsigned lane : lanes_of(lanes)) {
    non_atomic.write_data.set_qword(
        lane, isa::compute_atomic(request.atomic, request.size, non_atomic.read_data.qword(lane),
                                  request.write_data.qword(lane),
                                  request.write_data.qword(lane, lane_request::second_operand), request.denormals));
  }
  non_atomic.command = lane_command::store;
  move_scratch(non_atomic, lanes & ~non_atomic.failed, delay);
  merge_results(request, non_atomic);
}

void global_memory_pipeline::move_scratch(lane_request& request, lane_mask lanes, sc_time& delay) {
  const lane_mask straddling =
      find_straddling_lanes(request, lanes & moves_.find_misaligned_lanes(request, std::min<u32>(request.size, 4)));
  if (lanes != straddling) {
    const sub_request_handle payload = create_sub_request(request, lanes & ~straddling, segment::global);
    lane_request& swizzled = payload->lanes();
    swizzled.elements = static_cast<u8>(request.dwords());
    swizzled.element_stride = scratch_dword_stride;
    swizzled.is_private = true;
    swizzled.size = std::min<u8>(request.size, 4);
    moves_.swizzle_scratch_addresses(swizzled, request, 0);
    send(to_memory, *payload, delay);
    merge_results(request, swizzled);
  }
  if (straddling != 0) move_scratch_bytes(request, straddling, delay);
}

void global_memory_pipeline::move_scratch_bytes(lane_request& request, lane_mask lanes, sc_time& delay) {
  for (unsigned byte = 0; byte < unsigned{request.size} * request.elements; ++byte) {
    // The target may still hold the previous byte's payload.
    const auto payload = create_sub_request(request, lanes, segment::global);
    lane_request& byte_request = payload->lanes();
    byte_request.size = byte_request.elements = 1;
    const unsigned shift = 8 * (byte % 4);
    for (const unsigned lane : lanes_of(lanes))
      byte_request.write_data[0][lane] = request.write_data[byte / 4][lane] >> shift;
    moves_.swizzle_scratch_addresses(byte_request, request, byte);
    send(to_memory, *payload, delay);
    merge_failures(request, byte_request);
    for (const unsigned lane : lanes_of(lanes)) {
      u32& loaded = request.read_data[byte / 4][lane];
      loaded = (shift == 0 ? 0 : loaded) | byte_request.read_data[0][lane] << shift;
    }
  }
}

}  // namespace wave64
