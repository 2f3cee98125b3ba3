// Holds one request beat until the unit has consumed all of its lanes.
module wave64_request_buffer #(
    parameter int LANES = 4,
    parameter int ADDRESS = 32
) (
    input logic clk,
    input logic rst_n,

    input  logic                     req_valid,
    output logic                     req_ready,
    input  logic [              7:0] req_tag,
    input  logic [              4:0] req_op,
    input  logic                     req_wide,
    input  logic                     req_return,
    input  logic [              1:0] req_denormals,
    input  logic [        LANES-1:0] req_mask,
    input  logic [ADDRESS*LANES-1:0] req_addr,
    input  logic [     64*LANES-1:0] req_data,
    input  logic [     64*LANES-1:0] req_second,

    output logic [        LANES-1:0] pending,
    input  logic [        LANES-1:0] take,
    output logic                     last,       // `take` ends the beat
    output logic [              7:0] tag,
    output logic [              4:0] op,
    output logic                     wide,
    output logic                     returns,
    output logic [              1:0] denormals,
    output logic [ADDRESS*LANES-1:0] addr,
    output logic [     64*LANES-1:0] data,
    output logic [     64*LANES-1:0] second
);
  assign req_ready = pending == take;
  assign last = req_ready && pending != 0;

  always_ff @(posedge clk) begin
    if (!rst_n) pending <= 0;
    else if (req_valid && req_ready) pending <= req_mask;
    else pending <= pending & ~take;

    if (req_valid && req_ready) begin
      tag <= req_tag;
      op <= req_op;
      wide <= req_wide;
      returns <= req_return;
      denormals <= req_denormals;
      addr <= req_addr;
      data <= req_data;
      second <= req_second;
    end
  end
endmodule
