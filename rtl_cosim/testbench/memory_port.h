// A unit's memory: the SRAMs of the LDS banks, or the L2's port of variable latency.
#pragma once

#include <wave64/rtl_cosim/testbench/output_channel.h>

namespace wave64::cosim {

/// Memory accepts no further read while this many are outstanding.
inline constexpr unsigned max_outstanding_reads = 1024;

class lds_banks {
public:
  using address = u32;

  explicit lds_banks(const unit_shape& shape) : bank_count_(shape.banks) {}

  void reset() {}
  void start_episode(auto& /*bench*/) {}
  void add_reset_conditions(reset_conditions& /*conditions*/) const {}
  void before_edge(auto& /*bench*/) {}

  void after_edge(auto& bench) {
    unit_pins& pins = bench.pins;
    for (const unsigned bank : lanes_of(pins.mem_rd_valid)) {
      pins.mem_rdata[bank] = bench.read(get_word_address(bank, pins.mem_rd_addr[bank]), read_counts_[bank]);
    }
    for (const unsigned bank : lanes_of(pins.mem_wr_valid)) {
      bench.write(get_word_address(bank, pins.mem_wr_addr[bank]), pins.mem_wr_strobe >> 2 * bank & 3,
                  pins.mem_wr_data[bank]);
    }
  }

private:
  u64 get_word_address(unsigned bank, u64 row) const { return 8 * (row * bank_count_ + bank); }

  unsigned bank_count_;
  std::array<u32, max_banks> read_counts_{};
};

class l2_port {
public:
  using address = u64;

  explicit l2_port(const unit_shape& /*shape*/) {}

  void reset() {
    response_count_ = request_count_;
    read_channel_.reset();
    write_channel_.reset();
  }

  void start_episode(auto& bench) {
    read_channel_.start_episode(bench);
    write_channel_.start_episode(bench);
  }

  void add_reset_conditions(reset_conditions& conditions) const {
    conditions.has_outstanding_read = response_count_ != request_count_;
    conditions.has_stalled_write = write_channel_.is_stalled();
  }

  void before_edge(auto& bench) {
    unit_pins& pins = bench.pins;
    const outstanding_read& oldest = reads_[response_count_ % reads_.size()];
    const bool has_read = response_count_ != request_count_;
    const bool is_due = has_read && (bench.no_backpressure || oldest.due_cycle <= bench.cycles);
    pins.mem_rdata_valid = is_due ? 1 : 0;
    if (is_due) {
      pins.mem_rdata[0] = oldest.data;
      ++response_count_;
      if (bench.has_coverage()) bench.coverage->sample_latency(bench.cycles - oldest.accept_cycle);
    } else if (!bench.no_backpressure) {
      bench.is_delaying |= has_read;
      if (bench.has_noise()) pins.mem_rdata[0] = bench.random();
    }
    pins.mem_rd_ready = read_channel_.draw_ready(bench);
    if (!bench.no_backpressure && request_count_ - response_count_ == reads_.size()) pins.mem_rd_ready = 0;
    pins.mem_wr_ready = write_channel_.draw_ready(bench);
  }

  void after_edge(auto& bench) {
    const unit_pins& pins = bench.pins;
    const u64 read_address = combine_dwords(pins.mem_rd_addr);
    if (read_channel_.check_transfer(bench, pins.mem_rd_valid != 0, pins.mem_rd_ready != 0,
                                     [&] { return read_address; })) {
      const u64 due_cycle = bench.get_cycle() + bench.draw_latency("mem_rdata");
      reads_[request_count_++ % reads_.size()] = {bench.read(read_address, sampled_reads_), bench.get_cycle(),
                                                  due_cycle};
    }
    const write_request write{combine_dwords(pins.mem_wr_addr), pins.mem_wr_strobe, pins.mem_wr_data[0]};
    if (write_channel_.check_transfer(bench, pins.mem_wr_valid != 0, pins.mem_wr_ready != 0, [&] { return write; }))
      bench.write(write.address, static_cast<unsigned>(write.strobe), write.data);
  }

private:
  struct write_request {
    u64 address = 0;
    u64 strobe = 0;
    u64 data = 0;
    bool operator==(const write_request&) const = default;
  };
  struct outstanding_read {
    u64 data = 0;
    u64 accept_cycle = 0;
    u64 due_cycle = 0;
  };

  static u64 combine_dwords(const u32* dwords) { return u64{dwords[1]} << 32 | dwords[0]; }

  output_channel<u64> read_channel_{channel::read, "mem_rd_*", "mem_rd_ready"};
  output_channel<write_request> write_channel_{channel::write, "mem_wr_*", "mem_wr_ready"};
  std::array<outstanding_read, max_outstanding_reads> reads_{};
  u64 request_count_ = 0;
  u64 response_count_ = 0;
  u32 sampled_reads_ = 0;
};

}  // namespace wave64::cosim
