// The ABI between wave64 and a library of Verilated units. It is self-contained, since it is also compiled at
// run time. A change here needs a new version suffix on `wave64_rtl_context_3`.
#pragma once

#include <cstdint>

namespace wave64::cosim {

inline constexpr unsigned max_beat_lanes = 64;
inline constexpr unsigned max_banks = 32;
inline constexpr unsigned max_axi_data_words = 16;

/// The signals of an AXI5 port that a bench uses.
struct axi_pins {
  std::uint8_t awvalid, awready, awlen, awsize, awburst, awlock, awatop, wvalid, wready, wlast, bvalid, bready, bresp;
  std::uint8_t arvalid, arready, arlen, arsize, arlock, rvalid, rready, rresp, rlast;
  std::uint32_t awid, bid, arid, rid;
  std::uint64_t awaddr, araddr;
  std::uint8_t wstrb[max_axi_data_words];
  std::uint64_t wdata[max_axi_data_words], rdata[max_axi_data_words];
};

/// The ports of docs/rtl-ports.md, each at its maximum width, least significant byte first.
struct unit_pins {
  std::uint8_t rst_n, req_valid, req_ready, req_tag, req_op, req_wide, req_return, req_denormals;
  std::uint8_t rsp_valid, rsp_ready, rsp_tag, commit_valid, commit_tag;
  std::uint8_t mem_rd_ready, mem_rdata_valid, mem_wr_ready;
  std::uint64_t req_mask, rsp_mask, commit_mask;
  std::uint64_t mem_rd_valid, mem_wr_valid, mem_wr_strobe;
  std::uint32_t mem_rd_addr[max_banks], mem_wr_addr[max_banks];
  std::uint64_t mem_rdata[max_banks], mem_wr_data[max_banks];
  std::uint32_t req_addr[2 * max_beat_lanes];
  std::uint64_t req_data[max_beat_lanes], req_second[max_beat_lanes], rsp_data[max_beat_lanes];
  axi_pins slave, master;
};

struct unit_shape {
  unsigned lanes;
  unsigned banks;  ///< 1 for the L2 unit
  bool commit_port;
  unsigned address_bits;
  unsigned tag_bits;
  unsigned slave_data_bytes;   ///< 0 if requests use the native port
  unsigned master_data_bytes;  ///< 0 if memory uses the native port
  const char* top_module;
};

class rtl_model {
public:
  virtual ~rtl_model() = default;
  virtual unit_shape shape() const = 0;
  /// Applies the inputs, samples the outputs just before the rising edge, and drives that edge.
  /// Throws a std::runtime_error if the RTL ends the simulation.
  virtual void cycle(unit_pins& pins) = 0;
  /// Call it after at least one cycle. Throws a std::runtime_error if a `final` block fails.
  virtual void run_final_blocks() {}
};

/// State shared by the models of one simulation. It must outlive them.
class rtl_context {
public:
  /// Summed over all its models. Cycle n lasts from 10n to 10n + 10 ns in the waves.
  std::uint64_t cycles = 0;
  /// Discards what the RTL prints.
  bool is_quiet = false;

  virtual ~rtl_context() = default;
  /// Call it after creating the models and before their first cycle. False if they were built without tracing.
  virtual bool record_waves(const char* path) = 0;
  virtual void close_waves() = 0;
  virtual void write_code_coverage(const char* path, bool per_instance) = 0;
};

using context_factory = rtl_context*(int plusarg_count, const char** plusargs, std::uint64_t power_up_seed);
using model_factory = rtl_model*(rtl_context& context);

}  // namespace wave64::cosim
