// The L2 atomic unit. It reads for one lane in each cycle, lowest first, and keeps the lanes in a ring until their
// results are written. docs/rtl-ports.md specifies the ports.
module wave64_l2_atomic_unit #(
    parameter int LANES = 4,  // lanes in a beat: a power of two up to 64
    parameter int DEPTH = 4   // lanes between read and write: a power of two from 2
) (
    input logic clk,
    input logic rst_n,

    input  logic                req_valid,
    output logic                req_ready,
    input  logic [         7:0] req_tag,
    input  logic [         4:0] req_op,
    input  logic                req_wide,
    input  logic                req_return,
    input  logic [         1:0] req_denormals,
    input  logic [   LANES-1:0] req_mask,
    input  logic [64*LANES-1:0] req_addr,
    input  logic [64*LANES-1:0] req_data,
    input  logic [64*LANES-1:0] req_second,

    output logic                rsp_valid,
    input  logic                rsp_ready,
    output logic [         7:0] rsp_tag,
    output logic [   LANES-1:0] rsp_mask,
    output logic [64*LANES-1:0] rsp_data,

    output logic        mem_rd_valid,
    input  logic        mem_rd_ready,
    output logic [63:0] mem_rd_addr,
    input  logic        mem_rdata_valid,
    input  logic [63:0] mem_rdata,
    output logic        mem_wr_valid,
    input  logic        mem_wr_ready,
    output logic [63:0] mem_wr_addr,
    output logic [ 1:0] mem_wr_strobe,
    output logic [63:0] mem_wr_data
);
  localparam int SLOT = $clog2(DEPTH);
  localparam int WORK = 137;  // the bits of a lane_op_t, since Yosys has no arrays of structs

  logic [LANES-1:0] pending, take;
  logic last, wide, returns;
  logic [7:0] tag;
  logic [4:0] op;
  logic [1:0] denormals;
  logic [64*LANES-1:0] addr, data, second;
  wave64_request_buffer #(
      .LANES  (LANES),
      .ADDRESS(64)
  ) requests (
      .*
  );

  // Counts of the lanes read, executed and written. Their low bits are slots of the ring.
  logic [SLOT:0] reads, executions, writes, occupied;
  logic [SLOT-1:0] read_slot, execute_slot, write_slot;
  assign read_slot = reads[SLOT-1:0];
  assign execute_slot = executions[SLOT-1:0];
  assign write_slot = writes[SLOT-1:0];
  assign occupied = reads - writes;

  logic [63:0] slot_address[DEPTH], slot_old[DEPTH], slot_updated[DEPTH];
  logic [WORK-1:0] slot_work[DEPTH];
  logic [1:0] slot_strobe[DEPTH];
  logic [LANES-1:0] slot_return_to[DEPTH];
  logic [7:0] slot_tag[DEPTH];
  logic slot_last[DEPTH];
  logic [SLOT-1:0] slot_distance[DEPTH];

  // Read
  logic [LANES-1:0] grant;
  logic [63:0] address, lane_data, lane_second;
  always_comb begin
    {grant, address, lane_data, lane_second} = 0;
    for (int lane = LANES - 1; lane >= 0; lane--) begin
      if (pending[lane]) begin
        grant = LANES'(1) << lane;
        address = addr[64*lane+:64];
        lane_data = data[64*lane+:64];
        lane_second = second[64*lane+:64];
      end
    end
  end

  logic reading;
  assign mem_rd_valid = pending != 0 && !occupied[SLOT];
  assign mem_rd_addr = address & ~64'd7;
  assign reading = mem_rd_valid && mem_rd_ready;
  assign take = reading ? grant : 0;

  // The distance in slots to the nearest unwritten lane on the same word, or 0. Its result is forwarded.
  logic [SLOT-1:0] distance;
  always_comb begin
    distance = 0;
    for (int back = DEPTH - 1; back > 0; back--) begin
      if (SLOT'(back) <= occupied[SLOT-1:0] && slot_address[SLOT'(read_slot-SLOT'(back))] == mem_rd_addr) begin
        distance = SLOT'(back);
      end
    end
  end

  always_ff @(posedge clk) begin
    if (reading) begin
      slot_address[read_slot] <= mem_rd_addr;
      slot_work[read_slot] <= {op, denormals, wide, address[2], lane_second, lane_data};
      slot_strobe[read_slot] <= wide ? 2'b11 : {address[2], !address[2]};
      slot_return_to[read_slot] <= returns ? grant : 0;
      slot_tag[read_slot] <= tag;
      slot_last[read_slot] <= last;
      slot_distance[read_slot] <= distance;
    end
  end

  // Execute. A slot keeps its result until it executes again, so it can forward after it has been written.
  logic executing;
  logic [SLOT-1:0] source_slot;
  logic [63:0] fetched, old, updated;
  assign source_slot = execute_slot - slot_distance[execute_slot];
  wave64_atomic_alu alu (
      .work(slot_work[execute_slot]),
      .word(source_slot == execute_slot ? fetched : slot_updated[source_slot]),
      .old,
      .updated
  );

  always_ff @(posedge clk) begin
    executing <= rst_n && mem_rdata_valid;
    fetched   <= mem_rdata;
    if (executing) begin
      slot_old[execute_slot] <= old;
      slot_updated[execute_slot] <= updated;
    end
  end

  // Write
  logic room, writing;
  assign mem_wr_valid = writes != executions && room;
  assign mem_wr_addr = slot_address[write_slot];
  assign mem_wr_strobe = slot_strobe[write_slot];
  assign mem_wr_data = slot_updated[write_slot];
  assign writing = mem_wr_valid && mem_wr_ready;

  wave64_response_buffer #(
      .LANES(LANES)
  ) responses (
      .fill(writing ? slot_return_to[write_slot] : LANES'(0)),
      .old ({LANES{slot_old[write_slot]}}),
      .last(writing && slot_last[write_slot]),
      .tag (slot_tag[write_slot]),
      .*
  );

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      {reads, executions, writes} <= 0;
    end else begin
      if (reading) reads <= reads + 1'b1;
      if (executing) executions <= executions + 1'b1;
      if (writing) writes <= writes + 1'b1;
    end
  end
endmodule
