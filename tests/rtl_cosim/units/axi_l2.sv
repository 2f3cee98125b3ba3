// An L2 unit with an AXI5 slave port, which serves one atomic transaction at a time. Its memory is behind an AXI master
// port, or with NATIVE_MEMORY behind the mem_* ports. +fault=NAME makes it violate one rule.
module axi_l2 #(
    parameter int BYTES = 8
) (
    input logic ACLK, ARESETn,
    input logic S_AXI_AWVALID, S_AXI_WVALID, S_AXI_WLAST, S_AXI_BREADY, S_AXI_RREADY,
    output logic S_AXI_AWREADY, S_AXI_WREADY, S_AXI_BVALID, S_AXI_RVALID,
    input logic [3:0] S_AXI_AWID,
    input logic [19:0] S_AXI_AWADDR,
    input logic [7:0] S_AXI_AWLEN,
    input logic [2:0] S_AXI_AWSIZE, S_AXI_AWPROT,
    input logic [1:0] S_AXI_AWBURST,
    input logic [5:0] S_AXI_AWATOP,
    input logic [8*BYTES-1:0] S_AXI_WDATA,
    input logic [BYTES-1:0] S_AXI_WSTRB,
    output logic [3:0] S_AXI_BID, S_AXI_RID,
    output logic [1:0] S_AXI_BRESP,
    output logic [8*BYTES-1:0] S_AXI_RDATA,
`ifdef NATIVE_MEMORY
    output logic mem_rd_valid, mem_wr_valid,
    input logic mem_rd_ready, mem_wr_ready, mem_rdata_valid,
    output logic [63:0] mem_rd_addr, mem_wr_addr, mem_wr_data,
    input logic [63:0] mem_rdata,
    output logic [1:0] mem_wr_strobe
`else
    output logic m_ar_valid_o, m_r_ready_o, m_aw_valid_o, m_w_valid_o, m_b_ready_o,
    input logic m_ar_ready_i, m_r_valid_i, m_aw_ready_i, m_w_ready_i, m_b_valid_i,
    output logic [19:0] m_ar_addr_o, m_aw_addr_o,
    output logic [2:0] m_ar_size_o, m_aw_size_o,
    output logic [63:0] m_w_data_o,
    output logic [7:0] m_w_strb_o,
    input logic [63:0] m_r_data_i
`endif
);
  string fault = "";
  initial void'($value$plusargs("fault=%s", fault));

  enum {ADDRESS, DATA, READ, WAIT, WRITE, ACKNOWLEDGE, RESPOND, RETURN} state;
  logic [3:0] id;
  logic [19:0] address, beat_address;
  logic [5:0] atop;
  logic wide, address_sent, data_sent;
  logic [15:0][7:0] window;  // The written bytes, by the low bits of their addresses
  logic [63:0] word, old, operand, other, result;

  function automatic logic [63:0] extend(logic [63:0] value, logic is_signed);
    return wide ? value : {{32{is_signed && value[31]}}, value[31:0]};
  endfunction
  wire [3:0] other_offset = address[3:0] ^ (wide ? 4'd8 : 4'd4);
  assign old = extend(word >> 8 * address[2:0], 0);
  assign operand = extend({window[8*address[3]+:8]} >> 8 * address[2:0], 0);
  assign other = extend({window[8*other_offset[3]+:8]} >> 8 * other_offset[2:0], 0);
  wire is_less = $signed(extend(old, 1)) < $signed(extend(operand, 1));
  always_comb begin
    casez (atop)
      6'b110000: result = operand;
      6'b110001: result = old == operand ? other : old;
      6'b???000: result = old + operand;
      6'b???001: result = old & ~operand;
      6'b???010: result = old ^ operand;
      6'b???011: result = old | operand;
      6'b???100: result = is_less ? operand : old;
      6'b???101: result = is_less ? old : operand;
      6'b???110: result = old < operand ? operand : old;
      default: result = old < operand && fault != "umin" ? old : operand;
    endcase
  end
  wire [63:0] new_word = result << 8 * address[2:0];
  wire [1:0] strobe = wide ? 2'b11 : {address[2], !address[2]};

  assign {S_AXI_AWREADY, S_AXI_WREADY} = {state == ADDRESS, state == DATA};
  assign {S_AXI_BVALID, S_AXI_RVALID} = {state == RESPOND, state == RETURN};
  assign {S_AXI_BID, S_AXI_RID} = {id, id ^ 4'(fault == "wrong_id")};
  assign S_AXI_BRESP = fault == "no_compare" && atop == 6'b110001 ? 2 : 0;
  assign S_AXI_RDATA = (8 * BYTES)'(old) << 8 * (address % BYTES);

  logic read_accepted, read_returned, address_accepted, data_accepted, acknowledged;
  logic [63:0] read_data;
`ifdef NATIVE_MEMORY
  assign {mem_rd_valid, mem_wr_valid} = {state == READ, state == WRITE};
  assign {mem_rd_addr, mem_wr_addr} = {2{64'(address) & ~64'd7}};
  assign {mem_wr_data, mem_wr_strobe} = {new_word, strobe};
  assign {read_accepted, read_returned, read_data} = {mem_rd_ready, mem_rdata_valid, mem_rdata};
  assign {address_accepted, data_accepted, acknowledged} = {1'b1, mem_wr_ready, 1'b1};
`else
  assign m_ar_valid_o = state == READ;
  assign {m_aw_valid_o, m_w_valid_o} = state == WRITE ? ~{address_sent, data_sent} : 0;
  assign {m_r_ready_o, m_b_ready_o} = 2'b11;
  assign {m_ar_addr_o, m_aw_addr_o, m_ar_size_o, m_aw_size_o} = {address, address, {2{wide ? 3'd3 : 3'd2}}};
  assign {m_w_data_o, m_w_strb_o} = {new_word, {4{strobe[1]}}, {4{strobe[0]}}};
  assign {read_accepted, read_returned, read_data} = {m_ar_ready_i, m_r_valid_i, m_r_data_i};
  assign {address_accepted, data_accepted} = {m_aw_ready_i, m_w_ready_i};
  assign acknowledged = m_b_valid_i || fault == "posted_write";
`endif

  wire is_compare = S_AXI_AWATOP == 6'b110001;
  wire [4:0] total_bytes = (5'(S_AXI_AWLEN) + 5'd1) << S_AXI_AWSIZE;
  always_ff @(posedge ACLK or negedge ARESETn) begin
    if (!ARESETn) state <= ADDRESS;
    else case (state)
      ADDRESS:
      if (S_AXI_AWVALID) begin
        assert (S_AXI_AWPROT == 0 && S_AXI_AWBURST == (S_AXI_AWADDR % 20'(total_bytes) == 0 ? 1 : 2));
        {id, address, beat_address, atop} <= {S_AXI_AWID, S_AXI_AWADDR, S_AXI_AWADDR, S_AXI_AWATOP};
        wide  <= total_bytes == (is_compare ? 16 : 8);
        state <= DATA;
      end
      DATA:
      if (S_AXI_WVALID) begin
        for (int lane = 0; lane < BYTES; lane++) begin
          if (S_AXI_WSTRB[lane]) window[4'(beat_address / BYTES * BYTES + lane)] <= S_AXI_WDATA[8*lane+:8];
        end
        beat_address <= beat_address ^ 8;
        if (S_AXI_WLAST) state <= READ;
      end
      READ: if (read_accepted) state <= WAIT;
      WAIT: if (read_returned) {word, address_sent, data_sent, state} <= {read_data, 2'b00, WRITE};
      WRITE: begin
        if (fault == "data_first") assert (address_sent || address_accepted || !data_accepted);
        {address_sent, data_sent} <= {address_sent || address_accepted, data_sent || data_accepted};
        if ((address_sent || address_accepted) && (data_sent || data_accepted)) state <= ACKNOWLEDGE;
      end
      ACKNOWLEDGE: if (acknowledged) state <= RESPOND;
      RESPOND: if (S_AXI_BREADY) state <= atop[5] || fault == "store_returns" ? RETURN : ADDRESS;
      default: if (S_AXI_RREADY) state <= ADDRESS;
    endcase
  end
endmodule
