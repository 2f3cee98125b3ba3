// The LDS atomic unit. In each cycle every bank selects the lowest pending lane that maps to it, so lanes that
// conflict execute in ascending order. docs/rtl-ports.md specifies the ports.
module wave64_lds_atomic_unit #(
    parameter int LANES = 4,  // lanes in a beat: a power of two up to 64
    parameter int BANKS = 2   // 64-bit banks: a power of two up to 32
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
    input  logic [32*LANES-1:0] req_addr,
    input  logic [64*LANES-1:0] req_data,
    input  logic [64*LANES-1:0] req_second,

    output logic                rsp_valid,
    input  logic                rsp_ready,
    output logic [         7:0] rsp_tag,
    output logic [   LANES-1:0] rsp_mask,
    output logic [64*LANES-1:0] rsp_data,

    output logic [   BANKS-1:0] mem_rd_valid,
    output logic [32*BANKS-1:0] mem_rd_addr,
    input  logic [64*BANKS-1:0] mem_rdata,
    output logic [   BANKS-1:0] mem_wr_valid,
    output logic [32*BANKS-1:0] mem_wr_addr,
    output logic [ 2*BANKS-1:0] mem_wr_strobe,
    output logic [64*BANKS-1:0] mem_wr_data
);
  logic [LANES-1:0] pending, take;
  logic last, wide, returns;
  logic [7:0] tag;
  logic [4:0] op;
  logic [1:0] denormals;
  logic [32*LANES-1:0] addr;
  logic [64*LANES-1:0] data, second;
  wave64_request_buffer #(
      .LANES  (LANES),
      .ADDRESS(32)
  ) requests (
      .*
  );

  logic advance;
  logic [LANES*BANKS-1:0] granted, returned_to;
  logic [64*BANKS-1:0] returned;

  for (genvar bank = 0; bank < BANKS; bank++) begin : banks
    logic [LANES-1:0] grant;
    logic [31:0] address;
    logic [63:0] lane_data, lane_second;
    always_comb begin
      {grant, address, lane_data, lane_second} = 0;
      for (int lane = LANES - 1; lane >= 0; lane--) begin
        if (pending[lane] && (addr[32*lane+:32] >> 3) % 32'(BANKS) == bank) begin
          grant = LANES'(1) << lane;
          address = addr[32*lane+:32];
          lane_data = data[64*lane+:64];
          lane_second = second[64*lane+:64];
        end
      end
    end
    assign granted[LANES*bank+:LANES] = grant;
    assign mem_rd_addr[32*bank+:32] = address >> (3 + $clog2(BANKS));

    wave64_lds_bank #(
        .LANES(LANES)
    ) pipeline (
        .clk,
        .rst_n,
        .advance,
        .valid(grant != 0),
        .row(mem_rd_addr[32*bank+:32]),
        .work({op, denormals, wide, address[2], lane_second, lane_data}),
        .return_to(returns ? grant : LANES'(0)),
        .returned_to(returned_to[LANES*bank+:LANES]),
        .returned(returned[64*bank+:64]),
        .rd_valid(mem_rd_valid[bank]),
        .rdata(mem_rdata[64*bank+:64]),
        .wr_valid(mem_wr_valid[bank]),
        .wr_row(mem_wr_addr[32*bank+:32]),
        .wr_strobe(mem_wr_strobe[2*bank+:2]),
        .wr_data(mem_wr_data[64*bank+:64])
    );
  end

  always_comb begin
    take = 0;
    for (int bank = 0; bank < BANKS; bank++) begin
      if (advance) take = take | granted[LANES*bank+:LANES];
    end
  end

  // The end of a beat and its tag are pipelined alongside the banks' read, execute and write stages.
  logic [ 2:0] lasts;
  logic [23:0] tags;
  always_ff @(posedge clk) begin
    if (!rst_n) lasts <= 0;
    else if (advance) lasts <= {lasts[1:0], last};
    if (advance) tags <= {tags[15:0], tag};
  end

  logic [LANES-1:0] fill;
  logic [64*LANES-1:0] old;
  always_comb begin
    fill = 0;
    for (int lane = 0; lane < LANES; lane++) begin
      old[64*lane+:64] = returned[63:0];
      for (int bank = 0; bank < BANKS; bank++) begin
        if (returned_to[LANES*bank+lane]) begin
          fill[lane] = 1'b1;
          old[64*lane+:64] = returned[64*bank+:64];
        end
      end
    end
  end

  wave64_response_buffer #(
      .LANES(LANES)
  ) responses (
      .room(advance),
      .last(lasts[2]),
      .tag (tags[23:16]),
      .*
  );
endmodule
