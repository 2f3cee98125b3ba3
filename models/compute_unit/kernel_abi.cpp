#include <wave64/models/compute_unit/kernel_abi.h>

namespace wave64 {
namespace {

using isa::target;

constexpr unsigned max_user_registers = 16;
constexpr u64 lds_granule = 512;

constexpr u32 extract_bits(u32 word, unsigned high, unsigned low) { return word << (31 - high) >> (31 - high + low); }
constexpr bool test_bit(u32 word, unsigned bit_index) { return extract_bits(word, bit_index, bit_index) != 0; }

unsigned get_allocated_vgpr_count(const kernel_descriptor& descriptor, target t) {
  return (extract_bits(descriptor.rsrc1, 5, 0) + 1) * (has_feature(t, feature::unified_vector_registers) ? 8 : 4);
}
/// From gfx90a on, VGPRs and AccVGPRs share a file, and this is the index of the first AccVGPR.
unsigned get_first_accumulator(const kernel_descriptor& descriptor) {
  return (extract_bits(descriptor.rsrc3, 5, 0) + 1) * 4;
}
unsigned get_user_register_count(const kernel_descriptor& descriptor) { return extract_bits(descriptor.rsrc2, 5, 1); }
unsigned get_preloaded_count(const kernel_descriptor& descriptor) {
  return extract_bits(descriptor.kernarg_preload, 6, 0);
}

/// The user SGPRs that the bits of `code_properties` enable, in order.
constexpr std::array<unsigned, 7> user_register_sizes{4, 2, 2, 2, 2, 2, 1};

/// Swizzled, with elements of 4 bytes, an index stride of 64, and the lane ID added to the index.
std::array<u32, 4> make_scratch_resource(const kernel_launch& launch, target t) {
  constexpr u32 swizzle = 1U << 31;
  constexpr u32 identity_select = 4 | 5 << 3 | 6 << 6 | 7 << 9;
  constexpr u32 dword_format = 4 << 12 | 4 << 15;
  const u32 layout = (has_feature(t, feature::buffer_element_size) ? 1U << 19 : 0) | 3U << 21 | 1U << 23;
  return {static_cast<u32>(launch.scratch_address),
          extract_bits(static_cast<u32>(launch.scratch_address >> 32), 15, 0) | swizzle,
          static_cast<u32>(std::min<u64>(launch.scratch_size, ~u32{0})), identity_select | dword_format | layout};
}

}  // namespace

workgroup_requirements get_requirements(const kernel_launch& launch, target t) {
  const u32 work_item_count = launch.workgroup[0] * launch.workgroup[1] * launch.workgroup[2];
  return {(work_item_count + wave_size - 1) / wave_size, get_allocated_vgpr_count(launch.descriptor, t),
          (launch.group_segment_size + lds_granule - 1) / lds_granule * lds_granule};
}

isa::code_cache_options get_code_options(const kernel_descriptor& descriptor, const cu_config& config) {
  const unsigned allocated_count = get_allocated_vgpr_count(descriptor, config.target);
  const bool is_unified = has_feature(config.target, feature::unified_vector_registers);
  const unsigned vgpr_count = is_unified ? get_first_accumulator(descriptor) : allocated_count;
  const unsigned accumulator_count = !is_unified && has_feature(config.target, feature::matrix_instructions)
                                         ? allocated_count
                                         : allocated_count - vgpr_count;
  return {config.target, config.host_vectors, config.sram_ecc, static_cast<u16>(vgpr_count),
          static_cast<u16>(accumulator_count)};
}

bool is_runnable(const kernel_launch& launch, target t) {
  const kernel_descriptor& descriptor = launch.descriptor;
  unsigned enabled_count = get_preloaded_count(descriptor);
  for (unsigned n = 0; n < user_register_sizes.size(); ++n)
    enabled_count += test_bit(descriptor.code_properties, n) ? user_register_sizes.at(n) : 0;
  const bool is_wave32 = test_bit(descriptor.code_properties, 10);
  const bool traps_exceptions = extract_bits(descriptor.rsrc2, 30, 24) != 0 && launch.trap_handler != 0;
  const bool has_valid_vgpr_layout = !has_feature(t, feature::unified_vector_registers) ||
                                     get_first_accumulator(descriptor) <= get_allocated_vgpr_count(descriptor, t);
  const bool can_preload = get_preloaded_count(descriptor) == 0 || has_feature(t, feature::kernarg_preload);
  return enabled_count <= get_user_register_count(descriptor) &&
         get_user_register_count(descriptor) <= max_user_registers && has_valid_vgpr_layout && can_preload &&
         !is_wave32 && !traps_exceptions &&
         (launch.descriptor_address + static_cast<u64>(descriptor.entry_offset)) % 4 == 0;
}

kernel_abi::kernel_abi(const kernel_launch& launch, target t)
    : launch_(launch), target_(t), user_registers_(launch.user_data) {
  using isa::wave_mode;
  // A kernel with preloaded arguments starts with a prologue for hardware that cannot preload them.
  constexpr u64 preload_prologue = 256;
  const kernel_descriptor& descriptor = launch.descriptor;
  mode_.bits =
      extract_bits(descriptor.rsrc1, 19, 12) | (test_bit(descriptor.rsrc1, 21) ? wave_mode::dx10_clamp : 0) |
      (test_bit(descriptor.rsrc1, 23) ? wave_mode::ieee : 0) |
      (test_bit(descriptor.rsrc1, 26) && has_feature(t, feature::fp16_overflow_mode) ? wave_mode::fp16_overflow : 0);
  entry_ = launch.descriptor_address + static_cast<u64>(descriptor.entry_offset) +
           (get_preloaded_count(descriptor) != 0 ? preload_prologue : 0);
  id_register_count_ =
      has_feature(t, feature::packed_work_item_ids) ? 1 : std::min(extract_bits(descriptor.rsrc2, 12, 11) + 1, 3U);
  add_user_registers();
}

void kernel_abi::add_user_registers() {
  const auto split_dwords = [](u64 value) {
    return std::array<u32, 4>{static_cast<u32>(value), static_cast<u32>(value >> 32)};
  };
  const auto bytes_per_lane = static_cast<u32>(launch_.scratch_per_wave() / wave_size);
  // Before gfx9, flat scratch is an offset from the queue's scratch, and a size.
  const u64 flat_scratch =
      has_feature(target_, feature::flat_scratch_pointer) ? launch_.scratch_address : u64{bytes_per_lane} << 32;
  const std::array values{make_scratch_resource(launch_, target_),
                          split_dwords(launch_.packet_address),
                          split_dwords(launch_.queue_address),
                          split_dwords(launch_.kernarg_address),
                          split_dwords(launch_.packet_id),
                          split_dwords(flat_scratch),
                          split_dwords((launch_.private_segment_size + 3) & ~3U)};
  for (unsigned n = 0; n < values.size(); ++n) {
    if (!test_bit(launch_.descriptor.code_properties, n)) continue;
    std::copy_n(values.at(n).begin(), user_register_sizes.at(n), user_registers_.begin() + first_preloaded_);
    first_preloaded_ += user_register_sizes.at(n);
  }
}

std::optional<wave_fault> kernel_abi::preload_arguments(linear_memory_if& memory, sc_core::sc_time& delay) {
  const u64 address = launch_.kernarg_address + 4 * u64{extract_bits(launch_.descriptor.kernarg_preload, 15, 7)};
  const auto registers = std::span(user_registers_).subspan(first_preloaded_, get_preloaded_count(launch_.descriptor));
  const lane_status status =
      memory.read(launch_.address_space, address, std::as_writable_bytes(registers), delay, access_kind::read);
  if (status == lane_status::ok) return std::nullopt;
  return wave_fault{.location = {}, .address = address, .status = status};
}

const std::vector<kernel_abi::work_items>& kernel_abi::get_wave_layout(const workgroup_id& group) {
  std::array<u32, 3> size{};
  unsigned layout_index = 0;
  for (unsigned n = 0; n < 3; ++n) {
    size[n] = std::min(launch_.workgroup[n], launch_.grid[n] - group[n] * launch_.workgroup[n]);
    layout_index |= unsigned{size[n] != launch_.workgroup[n]} << n;
  }
  if (layouts_[layout_index].empty()) layouts_[layout_index] = compute_wave_layout(size);
  return layouts_[layout_index];
}

std::vector<kernel_abi::work_items> kernel_abi::compute_wave_layout(const std::array<u32, 3>& size) const {
  std::vector<work_items> waves((size[0] * size[1] * size[2] + wave_size - 1) / wave_size);
  const u32 last_dimension = extract_bits(launch_.descriptor.rsrc2, 12, 11);
  u32 item = 0;
  for (u32 z = 0; z < size[2]; ++z) {
    for (u32 y = 0; y < size[1]; ++y) {
      const u32 packed = !has_feature(target_, feature::packed_work_item_ids)
                             ? 0
                             : (last_dimension > 0 ? y << 10 : 0) | (last_dimension > 1 ? z << 20 : 0);
      for (u32 x = 0; x < size[0]; ++x, ++item) {
        work_items& wave = waves[item / wave_size];
        wave.ids[0][item % wave_size] = x | packed;
        wave.ids[1][item % wave_size] = y;
        wave.ids[2][item % wave_size] = z;
        wave.active |= lane_bit(item % wave_size);
      }
    }
  }
  return waves;
}

void kernel_abi::initialize_wave(isa::wave& w, const workgroup_id& group, const std::vector<work_items>& waves,
                                 unsigned wave_index, u64 scratch_offset) const {
  const u32 rsrc2 = launch_.descriptor.rsrc2;
  const bool sets_flat_scratch = has_feature(target_, feature::architected_flat_scratch);
  w.pc = entry_;
  w.mode = mode_;
  w.event = isa::wave_event::none;
  w.instructions = w.cycles = 0;
  w.scc = w.in_trap_handler = w.halt_pending = false;
  w.trap_status = w.sleep_cycles = 0;
  w.pending_retry.reset();
  w.identity.segments.scratch_base = launch_.scratch_address + (sets_flat_scratch ? scratch_offset : 0);

  w.set_exec(waves[wave_index].active);
  // `memcpy` uses the host's widest vectors, so the first micro-ops' loads can be forwarded from its stores.
  std::memcpy(&w.vector(0), waves[wave_index].ids.data(), id_register_count_ * sizeof(lane_dwords));
  std::memcpy(w.file.data(), user_registers_.data(), sizeof user_registers_);
  unsigned next_sgpr = get_user_register_count(launch_.descriptor);
#pragma GCC unroll 3
  for (unsigned n = 0; n < 3; ++n) {
    if (test_bit(rsrc2, 7 + n)) w.file[next_sgpr++] = group[n];
  }
  if (test_bit(rsrc2, 10))
    w.file[next_sgpr++] = u32{wave_index == 0} << 31 | wave_index << 6 | static_cast<u32>(waves.size());
  if (sets_flat_scratch) {
    w.set_scalar(isa::scalar_id::flat_scratch(target_), w.identity.segments.scratch_base);
  } else if (test_bit(rsrc2, 0)) {
    w.file[next_sgpr] = static_cast<u32>(scratch_offset);
  }
}

}  // namespace wave64
