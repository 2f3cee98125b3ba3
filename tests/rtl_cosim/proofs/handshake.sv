// The rules of docs/rtl-ports.md, for either unit (define L2 for that one) in any legal environment.
// With STABILITY defined they are the rules of a stall, and without it those of tags, reset and progress.

// While valid is high and ready is low, valid and the payload must remain stable.
module holds_until_taken #(
    parameter int BITS = 1
) (
    input logic clk, rst_n, valid, ready,
    input logic [BITS-1:0] payload
);
  logic waited = 0;
  logic [BITS-1:0] offered;
  always_ff @(posedge clk) {waited, offered} <= {rst_n && valid && !ready, payload};
`ifdef STABILITY
  always_comb if (waited) assert (valid && payload == offered);
`endif
endmodule

module handshake #(
    parameter int LANES = 2
) (
    input logic clk, reset, req_valid, req_wide, req_return, rsp_ready, mem_rd_ready, mem_wr_ready, answer,
    input logic [7:0] req_tag,
    input logic [4:0] req_op,
    input logic [1:0] req_denormals,
    input logic [LANES-1:0] any_mask,
    input logic [64*LANES-1:0] any_addr, req_data, req_second,
    input logic [127:0] any_rdata
);
  logic started = 0;
  wire rst_n = started && !reset;
  always_ff @(posedge clk) started <= 1;

  wire [LANES-1:0] req_mask = any_mask == 0 ? 1 : any_mask;
  logic req_ready, rsp_valid;
  logic [7:0] rsp_tag;
  logic [LANES-1:0] rsp_mask;
  logic [64*LANES-1:0] rsp_data;
  holds_until_taken #(8 + 65 * LANES) response (
      .clk, .rst_n, .valid(rsp_valid), .ready(rsp_ready), .payload({rsp_tag, rsp_mask, rsp_data}));

`ifdef L2
  logic mem_rd_valid, mem_wr_valid;
  logic [1:0] mem_wr_strobe;
  logic [63:0] mem_rd_addr, mem_wr_addr, mem_wr_data;
  logic [2:0] unanswered = 0;
  wire mem_rdata_valid = answer && unanswered != 0;
  always_ff @(posedge clk) unanswered <= rst_n ? unanswered + (mem_rd_valid && mem_rd_ready) - mem_rdata_valid : 0;
  wire unhindered = rsp_ready && mem_rd_ready && mem_wr_ready && answer;

  wave64_l2_atomic_unit #(.LANES(LANES)) unit (.req_addr(any_addr), .mem_rdata(any_rdata[63:0]), .*);
  holds_until_taken #(64) read (.clk, .rst_n, .valid(mem_rd_valid), .ready(mem_rd_ready), .payload(mem_rd_addr));
  holds_until_taken #(130) write (
      .clk, .rst_n, .valid(mem_wr_valid), .ready(mem_wr_ready), .payload({mem_wr_addr, mem_wr_strobe, mem_wr_data}));

  // Lemmas that make stability inductive. Yosys connects these wires to the unit's internal ones when it flattens.
  (* hierconn *) wire [2:0] \unit.reads , \unit.executions , \unit.writes ;
  (* hierconn *) wire \unit.executing ;
  wire [2:0] unexecuted = \unit.reads - \unit.executions , unwritten = \unit.reads - \unit.writes ;
  always_comb if (started) assert (unanswered <= 4 && unexecuted == unanswered + \unit.executing && unexecuted <= unwritten && unwritten <= 4);
`else
  logic [1:0] mem_rd_valid, mem_wr_valid;
  logic [3:0] mem_wr_strobe;
  logic [63:0] mem_rd_addr, mem_wr_addr;
  logic [127:0] mem_wr_data;
  wire unhindered = rsp_ready;

  wave64_lds_atomic_unit #(.LANES(LANES), .BANKS(2)) unit (.req_addr(any_addr[32*LANES-1:0]), .mem_rdata(any_rdata), .*);
`endif

  wire accepted = req_valid && req_ready;
  wire answered = rsp_valid && rsp_ready;
  logic [2:0] in_flight = 0;
  logic [3:0] silence = 0;
  always_ff @(posedge clk) begin
    in_flight <= rst_n ? in_flight + accepted - answered : 0;
    silence   <= rst_n && in_flight != 0 && unhindered && !answered ? silence + 1 : 0;
  end

`ifndef STABILITY
  always_comb begin
    // After a reset, and whenever no beat is in flight, the unit is idle and ready.
    if (started && in_flight == 0) assert (req_ready && !rsp_valid && mem_rd_valid == 0 && mem_wr_valid == 0);
    assert (in_flight < 7);
    // Without backpressure, the time to the next response is bounded.
    assert (silence <= LANES + 3);
  end
`endif
endmodule
