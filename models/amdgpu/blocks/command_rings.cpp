#include <fmt/core.h>

#include <wave64/models/amdgpu/blocks/command_rings.h>

namespace wave64::amdgpu {
namespace {

constexpr u32 first_hqd_register = gc_base + 0x1245;
constexpr u32 compute_halt_bits = 1U << 28 | 1U << 30;
constexpr u32 graphics_halt_bits = 1U << 24 | 1U << 26 | 1U << 28;
constexpr u32 doorbell_enable = 1U << 30;
constexpr u32 dequeue_and_reset_waves = 2;

/// The registers that the model reads. The others are storage, which all HQDs share.
constexpr std::array<std::pair<unsigned, const char*>, 19> hqd_register_names{{
    {hqd::descriptor_address, "CP_MQD_BASE_ADDR"},
    {hqd::descriptor_address + 1, "CP_MQD_BASE_ADDR_HI"},
    {hqd::active, "CP_HQD_ACTIVE"},
    {hqd::vmid, "CP_HQD_VMID"},
    {hqd::ring, "CP_HQD_PQ_BASE"},
    {hqd::ring + 1, "CP_HQD_PQ_BASE_HI"},
    {hqd::read_index, "CP_HQD_PQ_RPTR"},
    {hqd::read_pointer, "CP_HQD_PQ_RPTR_REPORT_ADDR"},
    {hqd::read_pointer + 1, "CP_HQD_PQ_RPTR_REPORT_ADDR_HI"},
    {hqd::write_pointer, "CP_HQD_PQ_WPTR_POLL_ADDR"},
    {hqd::write_pointer + 1, "CP_HQD_PQ_WPTR_POLL_ADDR_HI"},
    {hqd::doorbell_control, "CP_HQD_PQ_DOORBELL_CONTROL"},
    {hqd::ring_control, "CP_HQD_PQ_CONTROL"},
    {hqd::dequeue_request, "CP_HQD_DEQUEUE_REQUEST"},
    {hqd::context_id, "CP_HQD_ATOMIC0_PREOP_LO"},
    {hqd::context_id + 1, "CP_HQD_ATOMIC0_PREOP_HI"},
    {hqd::aql_control, "CP_HQD_AQL_CONTROL"},
    {hqd::write_index, "CP_HQD_PQ_WPTR_LO"},
    {hqd::write_index + 1, "CP_HQD_PQ_WPTR_HI"},
}};

}  // namespace

command_rings::command_rings(block_context& context, queue_slots& slots, std::function<void()> on_compute_halted)
    : context_(context),
      slots_(slots),
      on_compute_halted_(std::move(on_compute_halted)),
      selection_(context.registers.define(gc_base + 0x22, {"GRBM_GFX_CNTL"})),
      scheduler_selection_(context.registers.define(gc_second_base + 0x4caa, {"RLC_CP_SCHEDULERS"})) {
  context.registers.define(gc_base + 0x8d, {.name = "CP_MEC_CNTL", .reset_value = compute_halt_bits, .on_write = [this](u32 value) {
                                              if ((value & compute_halt_bits) != 0) halt_compute();
                                            }});
  define_hqd_registers();
  define_trap_registers();
  if (context.card.device.asic.has_graphics_ring) define_graphics_ring();
}

void command_rings::reset() {
  queues_ = {};
  trap_registers_ = {};
}

// Hardware queue descriptors

void command_rings::define_hqd_registers() {
  for (const auto& entry : hqd_register_names) {
    const unsigned index = entry.first;
    context_.registers.define(first_hqd_register + index,
                              {.name = entry.second,
                               .on_read = [this, index] { return read_hqd_register(index); },
                               .on_write = [this, index](u32 value) { write_hqd_register(index, value); }});
  }
}

unsigned command_rings::get_selected_index() const {
  const u32 engine = get_bits(selection_, 2, 2) - 1;
  return engine < 2 ? engine << 5 | get_bits(selection_, 0, 2) << 3 | get_bits(selection_, 8, 3) : hqd_count;
}

u32 command_rings::read_hqd_register(unsigned register_index) const {
  const hardware_queue& queue = queues_[get_selected_index()];
  if (register_index == hqd::active) return queue.slot ? 1 : 0;
  if (register_index == hqd::read_index && queue.slot) return static_cast<u32>(slots_.get_read_index(*queue.slot));
  return queue.registers[register_index];
}

void command_rings::write_hqd_register(unsigned register_index, u32 value) {
  const unsigned hqd_index = get_selected_index();
  hardware_queue& queue = queues_[hqd_index];
  queue.registers[register_index] = value;
  if (!queue.slot) {
    // Only user queues have their write pointers polled.
    if (register_index == hqd::active && (value & 1) != 0 && hqd_index != hqd_count)
      activate(hqd_index, queue.registers[hqd::vmid] != 0);
    return;
  }
  const u32 request = register_index == hqd::dequeue_request ? get_bits(value, 0, 3) : 0;
  if (request == dequeue_and_reset_waves || (register_index == hqd::active && (value & 1) == 0)) {
    slots_.kill(*queue.slot);
  } else if (request != 0) {
    slots_.preempt(*queue.slot);
  } else if (register_index == hqd::write_index + 1) {
    slots_.set_write_index(*queue.slot, read_qword(queue.registers, hqd::write_index), sc_core::SC_ZERO_TIME);
  }
}

void command_rings::load_hqd(unsigned hqd_index, const std::array<u32, hqd::register_count>& registers, u32 doorbell,
                             u64 write_pointer) {
  hardware_queue& queue = queues_.at(hqd_index);
  if (queue.slot) slots_.kill(*queue.slot);
  queue.registers = registers;
  queue.registers[hqd::doorbell_control] = doorbell_enable | doorbell << 2;
  write_qword(queue.registers, hqd::write_pointer, write_pointer);
  activate(hqd_index, true);
}

void command_rings::activate(unsigned hqd_index, bool polls_write_pointer) {
  hardware_queue& queue = queues_[hqd_index];
  const u32 engine = hqd_index / 32 + 1;
  const u32 pipe = hqd_index / 8 % 4;
  const u32 queue_in_pipe = hqd_index % 8;
  ring_description ring = decode_compute_ring(queue.registers);
  // Linux puts only the KIQ and the HIQ on the second micro engine.
  const bool is_kiq = get_bits(scheduler_selection_, 0, 7) == (engine << 5 | pipe << 3 | queue_in_pipe);
  ring.name = fmt::format("{} {}.{}.{}", is_kiq ? "KIQ" : engine == 2 ? "HIQ" : "compute", engine, pipe, queue_in_pipe);
  ring.interrupt_ring_id = static_cast<u8>(queue_in_pipe << 4 | engine << 2 | pipe);
  if (polls_write_pointer) ring.config.amd->write_index.reset();
  queue.slot = slots_.map(ring, [&queue](const ring_description& unmapped) {
    queue.slot.reset();
    queue.registers[hqd::dequeue_request] = 0;
    queue.registers[hqd::read_index] = static_cast<u32>(unmapped.config.amd->read_index);
    queue.registers[hqd::context_id] = 0;
  });
}

void command_rings::halt_compute() {
  for (const hardware_queue& queue : queues_) {
    if (queue.slot) slots_.kill(*queue.slot);
  }
  on_compute_halted_();
}

// Trap handlers, which the driver programs itself when it runs without the scheduler

void command_rings::define_trap_registers() {
  constexpr std::array names{"SQ_SHADER_TBA_LO", "SQ_SHADER_TBA_HI", "SQ_SHADER_TMA_LO", "SQ_SHADER_TMA_HI"};
  for (unsigned index = 0; index < names.size(); ++index) {
    const auto write = [this, index](u32 value) {
      const u32 vmid = get_bits(selection_, 4, 4);
      trap_registers_[vmid][index] = value;
      context_.services.traps[graphics_hub_spaces + vmid] = {to_trap_address(read_qword(trap_registers_[vmid], 0)),
                                                             to_trap_address(read_qword(trap_registers_[vmid], 2))};
    };
    context_.registers.define(gc_base + 0x31c + index,
                              {.name = names[index],
                               .on_read = [this, index] { return trap_registers_[get_bits(selection_, 4, 4)][index]; },
                               .on_write = write});
  }
}

// The gfx ring

void command_rings::define_graphics_ring() {
  register_space& registers = context_.registers;
  u32& base_low = registers.define(gc_base + 0x1040, {"CP_RB0_BASE"});
  u32& base_high = registers.define(gc_base + 0x10b1, {"CP_RB0_BASE_HI"});
  u32& control = registers.define(gc_base + 0x1041, {"CP_RB0_CNTL"});
  u32& read_pointer_low = registers.define(gc_base + 0x1043, {"CP_RB0_RPTR_ADDR"});
  u32& read_pointer_high = registers.define(gc_base + 0x1044, {"CP_RB0_RPTR_ADDR_HI"});
  u32& doorbell_control = registers.define(gc_base + 0x1059, {"CP_RB_DOORBELL_CONTROL"});
  u32& write_index = registers.define(gc_base + 0x1054, {.name = "CP_RB0_WPTR", .on_write = [this](u32 value) {
                                                           if (graphics_slot_)
                                                             slots_.set_write_index(*graphics_slot_, value, sc_core::SC_ZERO_TIME);
                                                         }});
  registers.define(gc_base + 0x1c0, {.name = "CP_RB0_RPTR", .on_read = [this] {
                                       return graphics_slot_ ? static_cast<u32>(slots_.get_read_index(*graphics_slot_)) : 0;
                                     }});

  // The references are to the register space, which outlives this function.
  const auto write_engine_control = [&, this](u32 value) {
    const bool is_halted = (value & graphics_halt_bits) != 0;
    if (is_halted && graphics_slot_) slots_.kill(*graphics_slot_);
    if (is_halted || graphics_slot_) return;
    ring_description ring{.name = "gfx",
                          .config = {.type = pm4_queue_type,
                                     .address_space = graphics_hub_spaces,
                                     .ring_bytes = to_ring_bytes(get_bits(control, 0, 6) + 3),
                                     .ring = combine_dwords(base_low, base_high & 0xff) << 8,
                                     .read_pointer = combine_dwords(read_pointer_low & ~3U, read_pointer_high & 0xffff),
                                     .amd = queue_config::amd_state{.write_index = write_index, .is_privileged = true}}};
    if ((doorbell_control & doorbell_enable) != 0) ring.set_doorbell(get_bits(doorbell_control, 2, 26));
    graphics_slot_ = slots_.map(ring, [this](const ring_description& /*ring*/) { graphics_slot_.reset(); });
  };
  registers.define(gc_base + 0x1b6,
                   {.name = "CP_ME_CNTL", .reset_value = graphics_halt_bits, .on_write = write_engine_control});
}

}  // namespace wave64::amdgpu
