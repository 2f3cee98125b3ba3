// An AXI slave that is the memory behind a unit's master port. It serves single beats, in order.
#pragma once

#include <algorithm>
#include <deque>
#include <tuple>

#include <wave64/rtl_cosim/testbench/axi_atomics.h>
#include <wave64/rtl_cosim/testbench/output_channel.h>

namespace wave64::cosim {

class axi_memory_port {
public:
  using address = u64;

  explicit axi_memory_port(const unit_shape& shape) : bus_words_(shape.master_data_bytes / 8) {}

  void reset() {
    reads_.clear();
    write_addresses_.clear();
    write_data_.clear();
    writes_.clear();
    is_reading_ = is_acknowledging_ = false;
    read_channel_.reset();
    address_channel_.reset();
    data_channel_.reset();
  }

  void start_episode(auto& bench) {
    read_channel_.start_episode(bench);
    address_channel_.start_episode(bench);
    data_channel_.start_episode(bench);
  }

  void add_reset_conditions(reset_conditions& conditions) const {
    conditions.has_outstanding_read = !reads_.empty();
    conditions.has_stalled_write = address_channel_.is_stalled() || data_channel_.is_stalled();
  }

  void before_edge(auto& bench) {
    axi_pins& axi = bench.pins.master;
    if (!is_reading_) drive_read_data(bench);
    if (!is_acknowledging_) drive_write_response(bench);
    axi.rvalid = is_reading_ ? 1 : 0;
    axi.bvalid = is_acknowledging_ ? 1 : 0;
    axi.arready = read_channel_.draw_ready(bench);
    axi.awready = address_channel_.draw_ready(bench);
    const bool has_address = !write_addresses_.empty() || (address_channel_.is_stalled() && axi.awready != 0);
    awaits_address_ = !has_address && !bench.timing.accepts_write_data_first;
    axi.wready = awaits_address_ ? 0 : data_channel_.draw_ready(bench);
  }

  void after_edge(auto& bench) {
    const axi_pins& axi = bench.pins.master;
    if (axi.rvalid != 0 && axi.rready != 0) {
      reads_.pop_front();
      is_reading_ = false;
    }
    if (axi.bvalid != 0 && axi.bready != 0) {
      writes_.pop_front();
      is_acknowledging_ = false;
    }

    const request read{axi.araddr, axi.arid, axi.arlen, axi.arsize, axi.arlock, 0};
    if (read_channel_.check_transfer(bench, axi.arvalid != 0, axi.arready != 0, [&] { return read; })) {
      check_request("AR", read);
      reads_.push_back({read, bench.read(align_to_word(read.address), sampled_reads_), 0, bench.get_cycle(),
                        bench.get_cycle() + bench.draw_latency("RVALID")});
    }
    const request write{axi.awaddr, axi.awid, axi.awlen, axi.awsize, axi.awlock, axi.awatop};
    if (address_channel_.check_transfer(bench, axi.awvalid != 0, axi.awready != 0, [&] { return write; })) {
      check_request("AW", write);
      write_addresses_.push_back(write);
    }
    const std::pair delay_state(bench.is_delaying, bench.stall_count);
    if (data_channel_.check_transfer(bench, axi.wvalid != 0, axi.wready != 0, [&] { return get_write_data(axi); }))
      write_data_.push_back(get_write_data(axi));
    // Data that waits for an address is no stall for coverage, and the cycle counts towards a hang.
    if (awaits_address_) std::tie(bench.is_delaying, bench.stall_count) = delay_state;
    if (!write_addresses_.empty() && !write_data_.empty()) accept_write(bench);
  }

private:
  /// An exclusive write may fail at any time, as when another master has written the line.
  static constexpr unsigned exclusive_failure_percent = 10;

  struct request {
    u64 address = 0;
    u32 id = 0;
    u8 length = 0, size = 0, lock = 0, atop = 0;
    bool operator==(const request&) const = default;
  };
  struct write_beat {
    std::array<u64, max_axi_data_words> data{};  ///< Zero outside the strobes
    std::array<u8, max_axi_data_words> strobes{};
    bool operator==(const write_beat&) const = default;
  };
  struct access {
    request header;
    u64 data = 0;
    unsigned strobe = 0;
    u64 accept_cycle = 0;
    u64 due_cycle = 0;
  };

  static void check_request(const char* prefix, const request& header) {
    if (header.length == 0 && header.size <= 3 && header.atop == 0) return;
    fail_rtl("unsupported memory access",
             "its master port has {0}LEN {1}, {0}SIZE {2} and AWATOP {3:#x} at {4:#x}; expected one beat of at most 8 "
             "bytes that is not an atomic",
             prefix, header.length, header.size, header.atop, header.address);
  }

  static unsigned to_dword_strobe(u8 bytes) { return ((bytes & 0x0f) != 0 ? 1U : 0U) | (bytes > 0x0f ? 2U : 0U); }
  u64 get_word_index(u64 byte_address) const { return byte_address / 8 % bus_words_; }

  write_beat get_write_data(const axi_pins& axi) const {
    write_beat beat;
    for (unsigned word = 0; word < bus_words_; ++word) {
      beat.strobes[word] = axi.wstrb[word];
      beat.data[word] = axi.wdata[word] & bits_by_strobe[to_dword_strobe(axi.wstrb[word])];
    }
    return beat;
  }

  void accept_write(auto& bench) {
    const request header = write_addresses_.front();
    write_beat beat = write_data_.front();
    write_addresses_.pop_front();
    write_data_.pop_front();
    const u64 word = get_word_index(header.address);
    const u8 bytes = std::exchange(beat.strobes[word], 0);
    const unsigned strobe = to_dword_strobe(bytes);
    const unsigned addressable_strobe = header.size < 2 ? 0 : get_strobe(header.address, 1U << header.size);
    if (bytes != std::array{0, 0x0f, 0xf0, 0xff}[strobe] || (strobe & ~addressable_strobe) != 0 ||
        beat.strobes != write_beat{}.strobes) {
      fail_rtl("wrong WSTRB", "WSTRB of its write at {:#x}, with AWSIZE {}, is not whole dwords of that address",
               header.address, header.size);
    }
    writes_.push_back(
        {header, beat.data[word], strobe, bench.get_cycle(), bench.get_cycle() + bench.draw_latency("BVALID")});
  }

  static bool is_due(auto& bench, const std::deque<access>& queue) {
    const bool is_delayed = !queue.empty() && queue.front().due_cycle > bench.cycles;
    bench.is_delaying |= is_delayed;
    return !queue.empty() && !is_delayed;
  }

  void drive_read_data(auto& bench) {
    axi_pins& axi = bench.pins.master;
    std::fill_n(axi.rdata, bus_words_, bench.has_noise() ? bench.random() : 0);
    is_reading_ = is_due(bench, reads_);
    if (!is_reading_) return;
    const access& read = reads_.front();
    axi.rdata[get_word_index(read.header.address)] = read.data;
    axi.rid = read.header.id;
    axi.rresp = read.header.lock != 0 ? axi_exclusive_okay : axi_okay;
    axi.rlast = 1;
    if (bench.has_coverage()) bench.coverage->sample_latency(bench.cycles - read.accept_cycle);
  }

  /// A write takes effect only with its response, which is the latest that AXI allows.
  void drive_write_response(auto& bench) {
    is_acknowledging_ = bench.pins.rst_n != 0 && is_due(bench, writes_);
    if (!is_acknowledging_) return;
    const access& write = writes_.front();
    const bool is_exclusive = write.header.lock != 0;
    const bool fails = is_exclusive && bench.has_noise() && bench.random.next_bool(exclusive_failure_percent);
    bench.pins.master.bid = write.header.id;
    bench.pins.master.bresp = is_exclusive && !fails ? axi_exclusive_okay : axi_okay;
    bench.write(align_to_word(write.header.address), fails ? 0 : write.strobe, write.data);
  }

  unsigned bus_words_;
  std::deque<access> reads_;
  std::deque<request> write_addresses_;
  std::deque<write_beat> write_data_;
  std::deque<access> writes_;
  bool is_reading_ = false;
  bool is_acknowledging_ = false;
  bool awaits_address_ = false;  ///< WREADY is low for that reason
  u32 sampled_reads_ = 0;
  output_channel<request> read_channel_{channel::read, "the master port's AR channel", "ARREADY"};
  output_channel<request> address_channel_{channel::write, "the master port's AW channel", "AWREADY"};
  output_channel<write_beat> data_channel_{channel::write, "the master port's W channel", "WREADY"};
};

}  // namespace wave64::cosim
