// A third-party L2 unit, written from docs/rtl-ports.md: one lane at a time, highest first, with a commit port.
// +fault=NAME makes it violate one protocol rule, and +style=NAME makes it use a freedom that the rules leave.
module wave64_l2_atomic_unit (
    input logic clk, rst_n,
    input logic req_valid, req_wide, req_return,
    output logic req_ready,
    input logic [7:0] req_tag, req_mask,
    input logic [4:0] req_op,
    input logic [1:0] req_denormals,
    input logic [7:0][63:0] req_addr, req_data, req_second,
    output logic rsp_valid,
    input logic rsp_ready,
    output logic [7:0] rsp_tag, rsp_mask,
    output logic [7:0][63:0] rsp_data,
    output logic mem_rd_valid, mem_wr_valid,
    input logic mem_rd_ready, mem_wr_ready, mem_rdata_valid,
    output logic [63:0] mem_rd_addr, mem_wr_addr, mem_wr_data,
    input logic [63:0] mem_rdata,
    output logic [1:0] mem_wr_strobe,
    output logic commit_valid,
    output logic [7:0] commit_tag, commit_mask
);
  string fault = "";
  initial void'($value$plusargs("fault=%s", fault));
  string style = "";
  initial void'($value$plusargs("style=%s", style));

  enum {IDLE, READ, WAIT, WRITE, ANSWER} state;
  logic [7:0] tag, mask, pending;
  logic [4:0] op;
  logic [1:0] denormals;
  logic wide, returns, stalled;
  logic [7:0][63:0] addr, data, second;
  logic [63:0] word, old, updated;
  int beats = 0;

  logic [31:0] never_reset;
  always_ff @(posedge clk) if (fault == "power_up" && req_valid) $fatal(1, "power-up value %h", never_reset);
  always_ff @(posedge clk) if (fault == "subset" && rst_n && req_valid) assert (req_op == 0 || req_op == 2);
  initial if (fault == "wrong_tag") $display("the unit's own output");
  final begin
    assert (state == IDLE);
    if (fault == "final" || (fault == "final_after_traffic" && beats >= 20)) $fatal(1, "end-of-test check");
    if (fault == "late_corruption") assert (beats > 1000);
  end

  logic [2:0] lane;
  always_comb begin
    lane = 0;
    for (int each = 0; each < 8; each++) if (pending[each]) lane = 3'(each);
  end

  wave64_atomic_alu alu (.work({op, denormals, wide, addr[lane][2], second[lane], data[lane]}), .word, .old, .updated);

  assign req_ready = state == IDLE;
  assign mem_rd_valid = state == READ && !(fault == "unstable_read" && stalled);
  assign mem_rd_addr = fault == "stray_read" ? ~64'd15 ^ 64'h5a5a00 : addr[lane] & ~64'd7;
  wire skips_write = style == "no_redundant_writes" && updated == word;
  wire is_written = state == WRITE && (skips_write || mem_wr_ready);
  logic [7:0] late_commit;
  assign mem_wr_valid = state == WRITE && !skips_write;
  assign mem_wr_addr = mem_rd_addr;
  assign mem_wr_strobe = wide || fault == "whole_word" ? 2'b11 : {addr[lane][2], !addr[lane][2]};
  assign mem_wr_data = updated + 64'(fault == "wrong_memory" || (fault == "late_corruption" && beats > 300));
  assign rsp_valid = state == ANSWER && fault != "hang" && !(fault == "unstable_response" && stalled);
  assign rsp_tag = tag + 8'(fault == "wrong_tag");
  assign rsp_mask = returns || fault == "wrong_mask" ? mask : 0;
  assign commit_valid = style == "late_commit" ? late_commit != 0 : is_written && fault != "no_commit" && (fault != "false_order" || pending == commit_lane);
  assign commit_tag = tag;
  wire [7:0] commit_lane = 8'd1 << lane;
  assign commit_mask = style == "late_commit" ? late_commit : fault == "false_order" || fault == "commit_twice" ? mask : commit_lane;

  always_ff @(posedge clk) begin
    stalled <= (mem_rd_valid && !mem_rd_ready) || (rsp_valid && !rsp_ready);
    late_commit <= rst_n && is_written ? commit_lane : 0;
    case (state)
      IDLE:
      if (req_valid) begin
        {tag, mask, pending, op, denormals} <= {req_tag, req_mask, req_mask, req_op, req_denormals};
        {wide, returns, addr, data, second} <= {req_wide, req_return, req_addr, req_data, req_second};
        beats <= beats + 1;
        state <= READ;
      end
      READ: if (mem_rd_valid && mem_rd_ready) state <= WAIT;
      WAIT:
      if (mem_rdata_valid) begin
        word  <= mem_rdata;
        state <= WRITE;
      end
      WRITE:
      if (is_written) begin
        if (rst_n) assert (fault != "assertion");
        rsp_data[lane] <= old;
        pending[lane] <= 0;
        state <= pending == commit_lane ? ANSWER : READ;
      end
      default: if (rsp_valid && rsp_ready) state <= IDLE;
    endcase
    if (!rst_n && (fault != "ignores_reset" || beats == 0)) state <= IDLE;
  end
endmodule
