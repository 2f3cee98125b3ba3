#include <algorithm>
#include <utility>

#include <wave64/models/compute_unit/compute_unit.h>
#include <wave64/models/compute_unit/timed/compute_unit_timing.h>
#include <wave64/models/compute_unit/timed/global_memory_pipeline_timing.h>
#include <wave64/models/compute_unit/timed/scalar_unit_timing.h>
#include <wave64/models/memory/cache/l1_cache.h>
#include <wave64/models/memory/l2.h>
#include <wave64/tests/models/isa/values/fixture.h>
#include <wave64/tests/support/simulate.h>
#include <wave64/tests/support/test_memory.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64::test {
namespace {

constexpr u32 end_program = 0xbf810000;
constexpr u64 global_page_count = global_bytes / page_bytes;
constexpr u64 code_page = global_page_count * page_bytes;
constexpr u64 max_instructions = 1000;
constexpr u32 lds_margin = 1024;  // Other work-groups' partitions, before and after the wave's

constexpr u64 get_physical_page(u64 page) { return (global_page_count - 1 - page) * page_bytes; }

/// Decoded code. Successive runs of the same code share it.
template <class Code>
class reusable_code {
public:
  Code& get_code(const isa::code_cache_options& options, const machine_code& words) {
    if (!code_ || code_->get_options() != options || words_ != words) {
      code_ = std::make_unique<Code>(options);
      words_ = words;
    }
    return *code_;
  }

private:
  std::unique_ptr<Code> code_;
  machine_code words_;
};

/// A compute unit and its memory. A subclass adds the caches and the execution loop of one timing style.
class fixture : public sc_core::sc_module, private address_translator {
public:
  /// `execute` runs the work-group's only wave until its first event, and records its interrupts in the state.
  run_result run(target machine, const machine_code& code, const test_state& before,
                 const std::function<void(workgroup&, const isa::code_cache_options&, test_state&)>& execute) {
    run_result result{configuration_, before};
    test_state& after = result.after;
    for (unsigned n = 0; n < code.size(); ++n) memory_.set(code_page + code_base % page_bytes + 4 * n, code[n]);
    workgroup& group = *unit_.admit({.wave_count = 1, .vector_registers = 4}, {});
    start_wave(*group.slots[0].registers, before);
    transfer_memory(after, lane_command::store);
    execute(group,
            {machine, config_.host_vectors, before.sram_ecc, static_cast<u16>(before.v.size()),
             static_cast<u16>(before.a.size())},
            after);
    read_wave(*group.slots[0].registers, after, code_base + 4 * code.size());
    unit_.retire(group);
    transfer_memory(after, lane_command::load);
    for (unsigned n = 0; n < code.size(); ++n) memory_.set(code_page + code_base % page_bytes + 4 * n, end_program);
    memory_.log.clear();
    return result;
  }

protected:
  fixture(const sc_core::sc_module_name& name, vector_path path, timing_style style, const std::string& mode)
      : sc_module(name),
        config_{.host_vectors = path},
        timed_(style == timing_style::loose
                   ? nullptr
                   : std::make_unique<timed_resources>(timing_config{.style = style}, config_.target, clock_,
                                                       port_.floats, 1)),
        configuration_(std::string(to_string(path)) + mode) {
    unit_.scalars.memory.bind(port_);
    port_.memory.bind(memory_.socket);
    port_.set_translator(*this);
    to_lds_.bind(unit_.local_data_share.requests);
    for (u64 offset = 0; offset < page_bytes; offset += 4) memory_.set(code_page + offset, end_program);
  }

  cu_config config_;
  clock_domain clock_{1000};
  lane_adapter port_{"port", config_.host_vectors};
  std::unique_ptr<timed_resources> timed_;
  compute_unit unit_{"cu", config_, 0, timed_.get()};
  test_memory memory_{"memory", code_page + page_bytes};
  sc_core::sc_time delay_;

private:
  translation translate(address_space_id /*space*/, u64 address, access_kind /*kind*/,
                        sc_core::sc_time& /*delay*/) override {
    const u64 first = address / page_bytes * page_bytes;
    if (first == code_base / page_bytes * page_bytes) return {lane_status::ok, first, page_bytes, code_page};
    if (first - global_base >= global_bytes) return {};
    return {lane_status::ok, first, page_bytes, get_physical_page((first - global_base) / page_bytes)};
  }

  static void start_wave(isa::wave& w, const test_state& from) {
    std::ranges::copy(from.s, w.file.begin());
    std::ranges::copy(from.v, &w.vector(0));
    std::ranges::copy(from.a, &w.vector(static_cast<unsigned>(from.v.size())));
    w.scc = from.scc;
    w.mode.bits = from.mode;
    w.pc = code_base;
    w.pending_retry.reset();
    w.in_trap_handler = w.halt_pending = false;
    w.instructions = w.cycles = w.trap_status = 0;
    w.identity = {};
    w.identity.segments = {lds_margin, static_cast<u32>(from.lds.size()), from.scratch_base, group_aperture >> 32,
                           scratch_aperture >> 32};
    w.identity.trap_handler = from.trap_handler;
    w.identity.vector_registers = static_cast<u32>(from.v.size());
  }

  static void read_wave(isa::wave& w, test_state& current, u64 code_end) {
    std::copy_n(w.file.begin(), current.s.size(), current.s.begin());
    std::copy_n(&w.vector(0), current.v.size(), current.v.begin());
    std::copy_n(&w.vector(static_cast<unsigned>(current.v.size())), current.a.size(), current.a.begin());
    current.scc = w.scc;
    current.mode = w.mode.bits;
    current.event = w.event;
    current.pc = static_cast<i64>(w.pc - code_end) - (w.event == isa::wave_event::ended ? 4 : 0);
  }

  void transfer_memory(test_state& current, lane_command command) {
    const bool is_store = command == lane_command::store;
    for (u64 page = 0; page < current.global.size() / page_bytes; ++page) {
      u8* const logical = &current.global[page * page_bytes];
      u8* const physical = &memory_.bytes[get_physical_page(page)];
      std::memcpy(is_store ? physical : logical, is_store ? logical : physical, page_bytes);
    }
    if (current.lds.empty()) return;
    std::vector<u8> padded_lds(current.lds.size() + 2 * lds_margin, 0xa5);
    std::ranges::copy(current.lds, padded_lds.begin() + lds_margin);
    const std::vector<u8> margin(lds_margin, 0xa5);
    transfer_lds(padded_lds, command);
    std::copy_n(padded_lds.begin() + lds_margin, current.lds.size(), current.lds.begin());
    if (!std::equal(margin.begin(), margin.end(), padded_lds.begin()) ||
        !std::equal(margin.begin(), margin.end(), padded_lds.end() - lds_margin)) {
      throw std::logic_error("a write modified another work-group's LDS");
    }
  }

  void transfer_lds(std::vector<u8>& bytes, lane_command command) {
    lane_request& request = payload_.lanes();
    request.command = command;
    request.space = segment::group;
    request.mask = all_lanes;
    request.group_size = config_.lds_bytes;
    for (unsigned lane = 0; lane < wave_size; ++lane) request.addresses.low[lane] = 4 * lane;
    for (u32 offset = 0; offset < bytes.size(); offset += sizeof(lane_dwords)) {
      request.addresses.base = offset;
      std::memcpy(request.write_data.data(), &bytes[offset], sizeof(lane_dwords));
      begin_request(payload_);
      to_lds_->b_transport(payload_, delay_);
      if (command == lane_command::load) std::memcpy(&bytes[offset], request.read_data.data(), sizeof(lane_dwords));
    }
  }

  std::string configuration_;
  lane_initiator_socket to_lds_{"to_lds"};
  lane_payload payload_;
};

class loosely_timed_fixture final : public fixture {
public:
  loosely_timed_fixture(const sc_core::sc_module_name& name, vector_path path, bool single_steps)
      : fixture(name, path, timing_style::loose, single_steps ? ", single-stepped without DMI" : ""),
        single_steps_(single_steps) {
    unit_.pipeline.to_memory.bind(cache_.requests);
    cache_.lanes_out.bind(port_.lanes);
    cache_.memory.bind(port_);
    memory_.grants_dmi = !single_steps;
  }

  u64 instruction_count = 0;  ///< Of the last run

  run_result run_code(target machine, const machine_code& code, const test_state& before,
                      std::set<const isa::instruction_definition*>& executed) {
    return run(
        machine, code, before, [&](workgroup& group, const isa::code_cache_options& options, test_state& current) {
          const kernel_launch launch;
          isa::wave& w = *group.slots[0].registers;
          isa::code_cache& cache = code_.get_code(options, code);
          do {
            const u64 word = (w.pc - code_base) / 4;
            const u64 start_count = w.instructions;
            run_context context{launch, 0, cache, delay_, clock_, wait_tracker_, single_steps_ ? 1 : max_instructions};
            unit_.get_simd(group.slots[0].simd).run(w, 0, max_instructions, {{}, group}, nullptr, context);
            current.interrupts.insert(current.interrupts.end(), context.interrupts.begin(), context.interrupts.end());
            current.invalidated_code |= context.invalidates_code;
            const bool pc_stays = w.event == isa::wave_event::trapped || w.event == isa::wave_event::halted;
            if (single_steps_ && word < code.size() && (w.instructions > start_count || pc_stays)) {
              executed.insert(isa::decode(machine, std::span(code).subspan(word))->definition);
            }
          } while (w.event == isa::wave_event::none && w.instructions < max_instructions);
          instruction_count = w.instructions;
        });
  }

private:
  bool single_steps_;
  l2 cache_{"l2", config_.host_vectors, config_.make_atomic_unit};
  reusable_code<isa::code_cache> code_;
  wait_tracker wait_tracker_{clock_, 0};
};

/// A dispatch of one wave, which pauses at its first fault.
struct single_wave_grid final : running_grid {
  explicit single_wave_grid(test_state& current) : running_grid(make_launch(current), 0), state(current) {}

  static kernel_launch make_launch(test_state& current) {
    kernel_launch result;
    result.on_interrupt = [&current](u32 m0_value) { current.interrupts.push_back(m0_value); };
    return result;
  }

  void on_wave_faulted(timed_wave& wave, const wave_fault& fault) override {
    is_paused = true;
    fault_event = wave.registers->event;
    fault_pc = fault.location.pc;
  }
  void on_group_ended(timed_group& /*group*/) override { has_ended = true; }
  void invalidate_code() override { state.invalidated_code = true; }

  test_state& state;
  isa::wave_event fault_event = isa::wave_event::none;
  u64 fault_pc = 0;
  bool has_ended = false;
};

class approximately_timed_fixture final : public fixture {
public:
  explicit approximately_timed_fixture(const sc_core::sc_module_name& name)
      : fixture(name, get_best_vector_path(), timing_style::approximate, ", approximately timed") {
    unit_.scalars.timing->to_cache.socket.bind(scalar_cache_.requests.get_socket());
    unit_.pipeline.timing->to_cache.socket.bind(l1_.requests.get_socket());
    unused_socket_.bind(port_.lanes);
    // The tests' code has no `s_waitcnt`, so the wave waits for each access's write-back before its next instruction.
    timed_->max_outstanding = {};
  }

  run_result run_code(target machine, const machine_code& code, const test_state& before, u64 instruction_limit) {
    return run(machine, code, before,
               [&](workgroup& group, const isa::code_cache_options& options, test_state& current) {
                 single_wave_grid grid(current);
                 grid.code = &code_.get_code(options, code);
                 grid.instruction_limit = instruction_limit;
                 grid.is_paused = false;
                 event_queue& events = timed_->context.events;
                 timed_wave& wave = *unit_.timing->launch_workgroup(grid, group, events.now()).waves[0];
                 wait_until_idle();
                 if (!grid.has_ended) {
                   grid.is_killed = true;
                   grid.is_paused = false;
                   events.schedule(wave, 0);
                 }
                 flush_caches();
                 if (!grid.has_ended)
                   throw std::logic_error("the approximately timed wave did not end after it was killed");
                 if (grid.fault_event == isa::wave_event::none) return;
                 // A memory fault is reported after the PC has advanced.
                 group.slots[0].registers->event = grid.fault_event;
                 group.slots[0].registers->pc = grid.fault_pc;
               });
  }

private:
  /// Waits for longer than `max_instructions` cache misses take.
  static void wait_until_idle() { sc_core::wait(10, sc_core::SC_MS); }

  void flush_caches() {
    l2_.write_back_all();
    wait_until_idle();
    l2_.invalidate(0);
    l1_.invalidate();
    scalar_cache_.invalidate();
  }

  l2_cache l2_{"l2", timed_->context, port_, config_.make_atomic_unit};
  l1_cache l1_{"l1", timed_->context, cache_level::l1, 1, l2_, 0};
  l1_cache scalar_cache_{"scalar_cache", timed_->context, cache_level::scalar, 1, l2_, 0};
  lane_initiator_socket unused_socket_{"unused"};
  reusable_code<timed_code> code_;
};

std::vector<std::unique_ptr<loosely_timed_fixture>> loose_fixtures;
std::unique_ptr<approximately_timed_fixture> timed_fixture;

}  // namespace

void run_with_fixtures(const std::function<void()>& body) {
  for (const vector_path path : get_host_vector_paths()) {
    loose_fixtures.push_back(
        std::make_unique<loosely_timed_fixture>(sc_core::sc_gen_unique_name("fixture"), path, false));
  }
  loose_fixtures.push_back(std::make_unique<loosely_timed_fixture>("single_stepped", get_best_vector_path(), true));
  timed_fixture = std::make_unique<approximately_timed_fixture>("approximately_timed");
  simulate(body);
  timed_fixture.reset();
  loose_fixtures.clear();
}

std::vector<run_result> run_all_configurations(target machine, const machine_code& code, const test_state& before,
                                               std::set<const isa::instruction_definition*>& executed) {
  std::vector<run_result> results;
  results.reserve(loose_fixtures.size() + 1);
  for (const auto& instance : loose_fixtures) results.push_back(instance->run_code(machine, code, before, executed));
  // An approximately timed wave continues after these events, so the instruction limit stops it there.
  const isa::wave_event event = results.back().after.event;
  const bool is_resumable = event == isa::wave_event::barrier || event == isa::wave_event::yielded;
  const u64 instruction_limit = is_resumable ? loose_fixtures.back()->instruction_count : max_instructions;
  results.push_back(timed_fixture->run_code(machine, code, before, instruction_limit));
  return results;
}

}  // namespace wave64::test
