// Collects a beat's old values as its lanes complete, and outputs them as one response.
module wave64_response_buffer #(
    parameter int LANES = 4
) (
    input logic clk,
    input logic rst_n,

    output logic                room,  // the inputs below are sampled only while this is high
    input  logic [   LANES-1:0] fill,
    input  logic [64*LANES-1:0] old,
    input  logic                last,
    input  logic [         7:0] tag,

    output logic                rsp_valid,
    input  logic                rsp_ready,
    output logic [         7:0] rsp_tag,
    output logic [   LANES-1:0] rsp_mask,
    output logic [64*LANES-1:0] rsp_data
);
  assign room = !rsp_valid || rsp_ready;

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      rsp_valid <= 1'b0;
      rsp_mask  <= 0;
    end else if (room) begin
      rsp_valid <= last;
      rsp_mask  <= rsp_valid ? fill : rsp_mask | fill;
    end

    if (room) begin
      rsp_tag <= tag;
      for (int lane = 0; lane < LANES; lane++) begin
        if (fill[lane]) rsp_data[64*lane+:64] <= old[64*lane+:64];
      end
    end
  end
endmodule
