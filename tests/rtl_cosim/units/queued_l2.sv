// An L2 unit that queues 32 beats of two lanes, and caches the last word while it is busy. +bug=NAME enables one of
// twenty model-written bugs, each of which contradicts one statement of docs/rtl-ports.md.
module wave64_l2_atomic_unit (
    input logic clk, rst_n,
    input logic req_valid, req_wide, req_return,
    output logic req_ready,
    input logic [7:0] req_tag,
    input logic [4:0] req_op,
    input logic [1:0] req_denormals, req_mask,
    input logic [1:0][63:0] req_addr, req_data, req_second,
    output logic rsp_valid,
    input logic rsp_ready,
    output logic [7:0] rsp_tag,
    output logic [1:0] rsp_mask,
    output logic [1:0][63:0] rsp_data,
    output logic mem_rd_valid, mem_wr_valid,
    input logic mem_rd_ready, mem_wr_ready, mem_rdata_valid,
    output logic [63:0] mem_rd_addr, mem_wr_addr, mem_wr_data,
    input logic [63:0] mem_rdata,
    output logic [1:0] mem_wr_strobe
);
  string bug = "";
  `define BUG(name) logic name; initial begin void'($value$plusargs("bug=%s", bug)); name = bug == `"name`"; end
  `BUG(cache_survives_reset)
  `BUG(cache_survives_idle)
  `BUG(cache_ignores_high_address)
  `BUG(tag_compare_lacks_bit)
  `BUG(tag_reuse_is_dropped)
  `BUG(response_timeout)
  `BUG(read_timeout)
  `BUG(write_timeout)
  `BUG(beat_counter_wraps)
  `BUG(queue_overflows)
  `BUG(response_waits_for_ready)
  `BUG(posted_write)
  `BUG(speculative_write)
  `BUG(wakeup_loses_operand)
  `BUG(response_survives_reset)
  `BUG(request_accepted_in_reset)
  `BUG(inactive_lane_is_merged)
  `BUG(compare_uses_upper_half)
  `BUG(long_carry_is_lost)
  `BUG(nan_precedence)

  typedef struct packed {
    logic [7:0] tag;
    logic [4:0] op;
    logic [1:0] denormals, mask;
    logic wide, returns;
    logic [1:0][63:0] addr, data, second;
  } beat_t;
  beat_t queue[32], head;
  logic [5:0] pushed, popped, count;
  assign count = pushed - popped;
  assign head = queue[popped[4:0]];

  enum {START, READ, WAIT, SPECULATE, WRITE, RESPOND} state;
  logic second_lane, lane, is_last, cache_valid, saw_ready, was_reset;
  logic [63:0] address, cache_address, word, old, updated, result;
  logic [7:0] last_tag;
  logic [15:0] beat_count, state_cycles, idle_cycles;
  logic powered = 0;
  assign lane = second_lane || !head.mask[0];
  assign is_last = lane || !head.mask[1];
  assign address = head.addr[lane];

  wire [63:0] data = head.data[lane], second = head.second[lane];
  wave64_atomic_alu alu (.work({head.op, head.denormals, head.wide, address[2], second, data}), .word, .old, .updated);
  function automatic logic is_signalling(logic [63:0] value);
    return &value[62:52] && !value[51] && value[50:0] != 0;
  endfunction
  always_comb begin
    result = updated;
    if (compare_uses_upper_half && head.op == 1 && !head.wide && second[63]) result = word;
    if (long_carry_is_lost && head.op == 2 && head.wide && &(old[47:8] ^ data[47:8]) && 9'(old[7:0]) + 9'(data[7:0]) > 255)
      result = updated - (64'd1 << 48);
    if (nan_precedence && head.op == 20 && head.wide && is_signalling(old) && is_signalling(data)) result = data | 64'd1 << 51;
  end

  wire [63:0] compared_bits = cache_ignores_high_address ? 64'h7fff_ffff_ffff_fff8 : ~64'd7;
  wire is_hit = (cache_valid && ((cache_address ^ address) & compared_bits) == 0) ||
      (inactive_lane_is_merged && head.mask == 2'b10 && head.addr[0] == head.addr[1]);
  wire is_posted = posted_write && state == WRITE && is_last && !head.returns && state_cycles == 3 && rsp_ready;
  logic has_responded;

  assign req_ready = count < 32 || (queue_overflows && count == 32 && state == RESPOND);
  assign mem_rd_valid = state == READ;
  assign mem_rd_addr = address & ~64'd7;
  assign mem_wr_valid = state == SPECULATE || (state == WRITE && !(write_timeout && state_cycles == 100));
  assign mem_wr_addr = mem_rd_addr;
  assign mem_wr_strobe = head.wide ? 2'b11 : {address[2], !address[2]};
  assign mem_wr_data = state == SPECULATE ? data : result;
  assign rsp_valid = is_posted || (state == RESPOND && !has_responded && (saw_ready || !response_waits_for_ready)) ||
      (response_survives_reset && was_reset);
  assign rsp_tag = head.tag;
  assign rsp_mask = head.returns ? head.mask : 0;

  wire [7:0] newest_tag = queue[5'(pushed - 1)].tag;
  wire is_dropped = (tag_compare_lacks_bit && count != 0 && req_tag[6:0] == newest_tag[6:0]) ||
      (tag_reuse_is_dropped && count != 0 && state == START && !second_lane && beat_count > 2 && req_tag == last_tag);

  always_ff @(posedge clk) begin
    powered <= 1;
    state_cycles <= state_cycles + 1;
    idle_cycles <= count == 0 ? idle_cycles + 1 : 0;
    saw_ready <= state == RESPOND && (saw_ready || rsp_ready);
    if (is_posted) has_responded <= 1;
    if (req_valid && req_ready && !is_dropped) begin
      queue[pushed[4:0]] <= {req_tag, req_op, req_denormals, req_mask, req_wide, req_return, req_addr,
          (wakeup_loses_operand && idle_cycles > 128) || (beat_counter_wraps && &beat_count) ? ~req_data : req_data, req_second};
      pushed <= pushed + 1;
      beat_count <= beat_count + 1;
    end
    case (state)
      START: begin
        state_cycles <= 0;
        if (count != 0) state <= is_hit ? WRITE : READ;
      end
      READ: if (mem_rd_ready) {state, state_cycles} <= {WAIT, 16'd0};
      WAIT:
      if (mem_rdata_valid) begin
        {word, state_cycles} <= {mem_rdata, 16'd0};
        state <= speculative_write && head.op == 1 && head.wide ? SPECULATE : WRITE;
      end else if (read_timeout && state_cycles == 200) state <= READ;
      SPECULATE: if (mem_wr_ready) state <= WRITE;
      WRITE:
      if (mem_wr_valid && mem_wr_ready) begin
        {word, cache_address, cache_valid, state_cycles} <= {result, address, 1'b1, 16'd0};
        rsp_data[lane] <= old;
        second_lane <= !is_last;
        state <= is_last ? RESPOND : START;
      end
      default:
      if (has_responded || (rsp_valid && rsp_ready) || (response_timeout && state_cycles == 256)) begin
        {has_responded, last_tag} <= {1'b0, head.tag};
        popped <= popped + 1;
        state <= START;
        if (count == 1 && !cache_survives_idle) cache_valid <= 0;
      end
    endcase
    if (count == 0 && idle_cycles != 0) cache_valid <= cache_valid && cache_survives_reset;
    was_reset <= !rst_n && powered && rsp_valid && !rsp_ready;
    if (!rst_n) begin
      {pushed, popped, second_lane, has_responded, beat_count, idle_cycles} <= 0;
      state <= START;
      cache_valid <= cache_survives_reset && powered && cache_valid;
      if (request_accepted_in_reset && powered && req_valid && req_ready) {popped, pushed} <= {pushed, pushed + 6'd1};
    end
  end
endmodule
