// An AXI5 master for a unit's slave port. It turns each of the bench's beats, which have one lane, into an atomic
// transaction whose ID is the tag.
#pragma once

#include <deque>

#include <wave64/rtl_cosim/testbench/axi_atomics.h>
#include <wave64/rtl_cosim/testbench/output_channel.h>
#include <wave64/rtl_cosim/testbench/tag_allocator.h>

namespace wave64::cosim {

class axi_request_port {
public:
  explicit axi_request_port(const unit_shape& shape) : bus_bytes_(shape.slave_data_bytes) {}

  void reset() {
    write_data_.clear();
    transactions_.fill({});
    has_address_ = false;
    write_responses_.reset();
    read_responses_.reset();
  }

  void start_episode(auto& bench) {
    write_responses_.start_episode(bench);
    read_responses_.start_episode(bench);
  }

  bool has_stalled_response() const { return write_responses_.is_stalled() || read_responses_.is_stalled(); }

  /// AXI requires every `valid` to be low during a reset. A unit without RLAST leaves that pin as it is.
  void before_reset(unit_pins& pins) {
    pins.slave.awvalid = pins.slave.wvalid = pins.master.rvalid = pins.master.bvalid = 0;
    pins.slave.rlast = 1;
  }

  void before_edge(auto& bench) {
    axi_pins& axi = bench.pins.slave;
    if (bench.pins.req_valid != 0 && !std::exchange(has_address_, true)) start_transaction(bench);
    // The two channels start independently, so either may lead.
    const auto draw_valid = [&]() -> u8 {
      const bool is_delayed = bench.random.next_bool(bench.timing.stall_percent);
      bench.is_delaying |= is_delayed;
      return is_delayed ? 0 : 1;
    };
    if (has_address_ && axi.awvalid == 0) axi.awvalid = draw_valid();
    if (!write_data_.empty() && axi.wvalid == 0) {
      axi.wvalid = draw_valid();
      if (axi.wvalid != 0) drive_write_data(bench, write_data_.front());
    }
    axi.bready = write_responses_.draw_ready(bench);
    axi.rready = read_responses_.draw_ready(bench);
  }

  /// The transfer of the address counts as the beat's acceptance.
  void after_edge(auto& bench) {
    axi_pins& axi = bench.pins.slave;
    bench.pins.req_ready = axi.awvalid & axi.awready;
    if (bench.pins.req_ready != 0) {
      axi.awvalid = 0;
      has_address_ = false;
    }
    if (axi.wvalid != 0 && axi.wready != 0) {
      transactions_[write_data_.front().tag].has_sent_data = write_data_.front().is_last;
      write_data_.pop_front();
      axi.wvalid = 0;
    }
  }

  void deliver_responses(auto& bench, auto& beats) {
    const axi_pins& axi = bench.pins.slave;
    const auto get_write_response = [&] { return response{axi.bid, axi.bresp}; };
    const bool has_write_response =
        write_responses_.check_transfer(bench, axi.bvalid != 0, axi.bready != 0, get_write_response);
    if (axi.bvalid != 0) {
      transaction_state& state = check_response(beats, "BID", axi.bid, axi.bresp, &transaction_state::awaits_write);
      if (!state.has_sent_data) fail_rtl("early BVALID", "BVALID is high for ID {} before its write data", axi.bid);
      if (has_write_response) {
        beats.check_written(static_cast<u8>(axi.bid));
        state.awaits_write = false;
        retire_if_complete(beats, static_cast<u8>(axi.bid));
      }
    }

    const auto get_read_response = [&] { return response{axi.rid, axi.rresp, get_read_value(axi)}; };
    const bool has_read_response =
        read_responses_.check_transfer(bench, axi.rvalid != 0, axi.rready != 0, get_read_response);
    if (axi.rvalid == 0) return;
    transaction_state& state = check_response(beats, "RID", axi.rid, axi.rresp, &transaction_state::awaits_read);
    if (axi.rlast == 0) fail_rtl("wrong RLAST", "RLAST is low for ID {}; expected a single beat", axi.rid);
    if (!has_read_response) return;
    const u64 value = get_read_value(axi);
    beats.check_returned_values(static_cast<u8>(axi.rid), state.returns ? 1 : 0, &value);
    state.awaits_read = false;
    retire_if_complete(beats, static_cast<u8>(axi.rid));
  }

private:
  struct transaction_state {
    u64 address = 0;
    unsigned size = 0;
    bool returns = false;
    bool has_sent_data = false;
    bool awaits_write = false;
    bool awaits_read = false;
  };
  struct operand {
    u64 address = 0;
    u64 value = 0;
  };
  struct write_beat {
    std::vector<operand> operands;
    unsigned operand_size = 0;
    u8 tag = 0;
    bool is_last = false;
  };
  struct response {
    u32 id = 0;
    u8 status = 0;
    u64 value = 0;
    bool operator==(const response&) const = default;
  };

  void start_transaction(auto& bench) {
    unit_pins& pins = bench.pins;
    axi_pins& axi = pins.slave;
    const u64 address = u64{pins.req_addr[1]} << 32 | pins.req_addr[0];
    const unsigned size = pins.req_wide != 0 ? 8 : 4;
    const bool returns = pins.req_return != 0;
    const auto [awatop, value] =
        encode_axi_atomic(static_cast<atomic_op>(pins.req_op), returns, pins.req_data[0]).value();
    transactions_[pins.req_tag] = {address, size, returns, false, true, (awatop & axi_atomic_load) != 0};

    // A compare sends two operands: the expected value at the address, and the new one in the other half.
    const bool is_compare = awatop == axi_atomic_compare;
    const unsigned total_size = is_compare ? 2 * size : size;
    const operand first{address, is_compare ? pins.req_second[0] : value};
    const operand second{address ^ size, value};
    if (total_size > bus_bytes_) {
      write_data_.push_back({{first}, size, pins.req_tag, false});
      write_data_.push_back({{second}, size, pins.req_tag, true});
    } else {
      write_data_.push_back({is_compare ? std::vector{first, second} : std::vector{first}, size, pins.req_tag, true});
    }
    axi.awid = pins.req_tag;
    axi.awaddr = address;
    axi.awatop = awatop;
    axi.awlen = total_size > bus_bytes_ ? 1 : 0;
    axi.awsize = static_cast<u8>(std::countr_zero(std::min(total_size, bus_bytes_)));
    axi.awburst = address % total_size == 0 ? axi_burst_incr : axi_burst_wrap;
  }

  void drive_write_data(auto& bench, const write_beat& beat) const {
    axi_pins& axi = bench.pins.slave;
    for (unsigned word = 0; word < bus_bytes_ / 8; ++word) {
      axi.wdata[word] = bench.has_noise() ? bench.random() : 0;
      axi.wstrb[word] = 0;
    }
    for (const auto& [address, value] : beat.operands) {
      const u64 word = address % bus_bytes_ / 8;
      axi.wdata[word] = insert_subword(axi.wdata[word], address, beat.operand_size, value);
      axi.wstrb[word] |= static_cast<u8>(((1U << beat.operand_size) - 1) << address % 8);
    }
    axi.wlast = beat.is_last ? 1 : 0;
  }

  u64 get_read_value(const axi_pins& axi) const {
    const transaction_state& state = transactions_[axi.rid % max_tag_count];
    return extract_subword(axi.rdata[state.address % bus_bytes_ / 8], state.address, state.size);
  }

  transaction_state& check_response(auto& beats, const char* id_signal, u32 id, u8 status,
                                    bool transaction_state::* is_awaited) {
    beats.check_in_flight(id_signal, id);
    transaction_state& state = transactions_[id];
    if (!(state.*is_awaited)) {
      fail_rtl("unexpected response", "{} is {}, and that transaction expects no such response{}", id_signal, id,
               beats.format_beat(static_cast<u8>(id)));
    }
    // A unit that reads memory exclusively may pass that read's EXOKAY on, which still means success.
    if (status > axi_exclusive_okay) {
      fail_rtl("error response",
               "the response for {} {} is {}; expected OKAY. --operations lists what a unit implements{}", id_signal,
               id, status == 2 ? "SLVERR" : "DECERR", beats.format_beat(static_cast<u8>(id)));
    }
    return state;
  }

  void retire_if_complete(auto& beats, u8 tag) const {
    if (!transactions_[tag].awaits_write && !transactions_[tag].awaits_read) beats.retire(tag);
  }

  unsigned bus_bytes_;
  bool has_address_ = false;  ///< AW holds the bench's current request
  std::deque<write_beat> write_data_;
  std::array<transaction_state, max_tag_count> transactions_{};
  output_channel<response> write_responses_{channel::response, "the slave port's B channel", "BREADY"};
  output_channel<response> read_responses_{channel::response, "the slave port's R channel", "RREADY"};
};

}  // namespace wave64::cosim
