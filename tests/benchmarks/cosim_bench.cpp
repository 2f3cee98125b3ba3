// The overhead of the bridge and the scoreboard over the bare Verilated model. The bare model replays, cycle by cycle,
// a recording of the inputs that the bridge drove.
#include <algorithm>
#include <cstring>
#include <ctime>

#include <fmt/core.h>

#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/rtl_cosim/testbench/unit_bench.h>
#include <wave64/rtl_cosim/verilator/rtl_design.h>
#include <wave64/rtl_cosim/verilator/rtl_library.h>

namespace wave64 {
namespace {

constexpr unsigned transaction_count = 64;
constexpr unsigned repeat_count = 100;

struct traffic_kind {
  const char* name;
  atomic_op op;
  unsigned dword_count;  ///< Each lane addresses one of these at random
  lane_mask mask;
};

constexpr std::array traffic_kinds{traffic_kind{"add, 256 bins", atomic_op::add, 256, all_lanes},
                                   traffic_kind{"add, one counter", atomic_op::add, 1, all_lanes},
                                   traffic_kind{"fadd, 16384 cells", atomic_op::fadd, 16384, all_lanes},
                                   traffic_kind{"add, one lane", atomic_op::add, 256, 1}};

class flat_memory : public linear_memory_if {
public:
  dmi_region get_dmi_region(address_space_id, u64, access_kind, sc_core::sc_time&) override {
    return {0, 8 * words_.size(), reinterpret_cast<std::byte*>(words_.data())};
  }
  lane_status read(address_space_id, u64, array_view<std::byte>, sc_core::sc_time&, access_kind) override {
    return lane_status::bus_error;
  }
  lane_status write(address_space_id, u64, array_view<const std::byte>, sc_core::sc_time&, access_kind) override {
    return lane_status::bus_error;
  }

private:
  std::vector<u64> words_ = std::vector<u64>(8192);
};

/// A proxy between a bench and its model, which records the inputs that the default units read.
class pin_recorder : public cosim::rtl_model {
public:
  explicit pin_recorder(cosim::rtl_model& model) : model_(model) {}

  cosim::unit_shape shape() const override { return model_.shape(); }

  void cycle(cosim::unit_pins& pins) override {
    if (pins.rst_n != 0) copy_inputs(pins, recording_.emplace_back());
    model_.cycle(pins);
  }

  void replay_inputs() {
    for (const inputs& recorded : recording_) {
      copy_inputs(recorded, pins_);
      model_.cycle(pins_);
    }
  }

  std::size_t get_cycle_count() const { return recording_.size(); }

private:
  struct inputs {
    u8 rst_n, req_valid, req_tag, req_op, req_wide, req_return, req_denormals, rsp_ready;
    u8 mem_rd_ready, mem_rdata_valid, mem_wr_ready;
    u64 req_mask, mem_rdata[2], req_data[4], req_second[4];
    u32 req_addr[8];
  };

  template <class Source, class Destination>
  static void copy_inputs(const Source& source, Destination& destination) {
    const auto tie_inputs = [](auto& signals) {
      return std::tie(signals.rst_n, signals.req_valid, signals.req_tag, signals.req_op, signals.req_wide,
                      signals.req_return, signals.req_denormals, signals.rsp_ready, signals.mem_rd_ready,
                      signals.mem_rdata_valid, signals.mem_wr_ready, signals.req_mask);
    };
    tie_inputs(destination) = tie_inputs(source);
    std::memcpy(destination.mem_rdata, source.mem_rdata, sizeof(inputs::mem_rdata));
    std::memcpy(destination.req_addr, source.req_addr, sizeof(inputs::req_addr));
    std::memcpy(destination.req_data, source.req_data, sizeof(inputs::req_data));
    std::memcpy(destination.req_second, source.req_second, sizeof(inputs::req_second));
  }

  cosim::rtl_model& model_;
  std::vector<inputs> recording_;
  cosim::unit_pins pins_{};
};

struct bridged_unit : sc_core::sc_module {
  lane_initiator_socket socket{"socket"};
  flat_memory memory;
  std::unique_ptr<atomic_unit> unit;

  bridged_unit(const sc_core::sc_module_name& name, cosim::cosimulation& rtl, atomic_unit_kind kind)
      : sc_module(name), unit(rtl.factory()("unit", kind)) {
    socket.bind(unit->requests);
    unit->memory.bind(memory);
  }
};

void fill_request(lane_request& request, const traffic_kind& traffic, cosim::random_generator& random) {
  request.command = lane_command::atomic;
  request.atomic = traffic.op;
  request.mask = traffic.mask;
  request.returns = true;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    request.addresses.low.at(lane) = 4 * random.next_below(traffic.dword_count);
    request.write_data[0].at(lane) = 0x3f800000 + random.next_below(1 << 23);
  }
}

/// Runs the same transactions through a separate bench, whose inputs `recorder` records.
void record_pins(pin_recorder& recorder, atomic_unit_kind kind, std::span<lane_payload> payloads) {
  const u64 cycle_count = 0;
  const auto bench = make_unit_bench(kind, recorder, cycle_count, cosim::rtl_mode::rtl);
  std::vector<u64> memory(8192);
  for (lane_payload& payload : payloads) {
    const lane_request& request = payload.lanes();
    cosim::transaction txn{request.atomic, request.size, request.returns, request.denormals, 0, {}};
    bench->get_memory().clear(wave_size);
    for (const unsigned lane : lanes_of(request.mask)) {
      const u64 address = request.addresses[lane];
      const u32 word = bench->get_memory().add(cosim::align_to_word(address));
      bench->get_memory()[word].rtl = memory.at(address / 8);
      txn.lanes.push_back({address, request.write_data[0].at(lane), 0, word, static_cast<u8>(lane)});
    }
    if (const auto failure = bench->run({&txn, 1})) throw std::runtime_error(failure->message);
    for (const cosim::working_word& word : bench->get_memory().get_words()) memory.at(word.address / 8) = word.rtl;
  }
}

template <class Function>
double measure_cpu_seconds(const Function& function) {
  const auto get_cpu_seconds = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  const double start = get_cpu_seconds();
  function();
  return get_cpu_seconds() - start;
}

void measure_overhead(cosim::cosimulation& rtl, bridged_unit& bridged, atomic_unit_kind kind,
                      const traffic_kind& traffic) {
  std::vector<lane_payload> payloads(transaction_count);
  cosim::random_generator random(1);
  for (lane_payload& payload : payloads) fill_request(payload.lanes(), traffic, random);
  pin_recorder bare(rtl.design().model(kind));
  record_pins(bare, kind, payloads);

  const auto send_all = [&] {
    sc_core::sc_time delay;
    for (lane_payload& payload : payloads) {
      lane_request& request = payload.lanes();
      begin_request(payload, request);
      bridged.socket.b_transport(payload, request, delay);
    }
  };
  send_all();
  const u64 start = rtl.design().cycles();
  double bare_seconds = 1e9;
  double bridged_seconds = 1e9;
  for (unsigned repeat = 0; repeat < repeat_count; ++repeat) {
    bare_seconds = std::min(bare_seconds, measure_cpu_seconds([&] { bare.replay_inputs(); }));
    bridged_seconds = std::min(bridged_seconds, measure_cpu_seconds(send_all));
  }
  if (rtl.failure()) throw std::runtime_error(*rtl.failure());
  if (rtl.design().cycles() - start != u64{2} * repeat_count * bare.get_cycle_count())
    throw std::runtime_error("the bridged cycle count differs from the recorded cycle count");
  const double ns_per_cycle_scale = 1e9 / static_cast<double>(bare.get_cycle_count());
  fmt::print("{:<5}{:<20}{:>14.0f}{:>18.0f}{:>9.1f}%\n", cosim::name_of(kind), traffic.name,
             bare_seconds * ns_per_cycle_scale, bridged_seconds * ns_per_cycle_scale,
             100 * (bridged_seconds / bare_seconds - 1));
}

}  // namespace
}  // namespace wave64

int sc_main(int /*argc*/, char** /*argv*/) {
  using namespace wave64;
  cosim::cosimulation rtl({cosim::build_rtl_library({})}, cosim::rtl_mode::lockstep);
  bridged_unit lds("lds", rtl, atomic_unit_kind::lds);
  bridged_unit l2("l2", rtl, atomic_unit_kind::l2);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  fmt::print("{:<25}{:>14}{:>18}{:>10}\n", "unit traffic", "bare ns/cycle", "lockstep ns/cycle", "added");
  for (const traffic_kind& traffic : traffic_kinds) measure_overhead(rtl, lds, atomic_unit_kind::lds, traffic);
  for (const traffic_kind& traffic : traffic_kinds) measure_overhead(rtl, l2, atomic_unit_kind::l2, traffic);
  return 0;
}
