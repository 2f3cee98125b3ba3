// Checks the L2 unit against the reference model through DPI-C. `predict` and `check_response` are the two halves
// of a UVM scoreboard. docs/reference-models.md has the command that runs it.
module example_bench;
  import wave64_dpi_pkg::*;

  localparam int LANES = 4;
  localparam int WORDS = 8;
  localparam int BEATS = 5000;

  logic clk = 0, rst_n = 0;
  initial forever #5 clk = !clk;

  logic req_valid = 0, req_ready, req_wide, rsp_valid;
  logic [7:0] req_tag, rsp_tag;
  logic [4:0] req_op;
  logic [1:0] req_denormals, mem_wr_strobe;
  logic [LANES-1:0] req_mask, rsp_mask;
  logic [64*LANES-1:0] req_addr, req_data, req_second, rsp_data;
  logic mem_rd_valid, mem_rdata_valid = 0, mem_wr_valid;
  logic [63:0] mem_rd_addr, mem_rdata, mem_wr_addr, mem_wr_data;

  wave64_l2_atomic_unit #(
      .LANES(LANES)
  ) unit (
      .req_return  (1'b1),
      .rsp_ready   (1'b1),
      .mem_rd_ready(1'b1),
      .mem_wr_ready(1'b1),
      .*
  );

  logic [64*WORDS-1:0] memory = 0;
  always @(posedge clk) begin
    mem_rdata_valid <= rst_n && mem_rd_valid;
    mem_rdata <= memory[8*int'(mem_rd_addr)+:64];
    for (int half = 0; half < 2; half++) begin
      if (rst_n && mem_wr_valid && mem_wr_strobe[half]) begin
        memory[8*int'(mem_wr_addr)+32*half+:32] <= mem_wr_data[32*half+:32];
      end
    end
  end

  chandle model = wave64_ref_new();
  longint unsigned expected[256][LANES];
  int sent = 0, checked = 0;

  task automatic drive;
    automatic int   op = $urandom_range(24);
    automatic logic wide = op < 23 && $urandom_range(1) == 1;
    req_tag <= 8'(sent);
    req_op <= 5'(op);
    req_wide <= wide;
    req_denormals <= 2'($urandom);
    req_mask <= LANES'($urandom_range(2 ** LANES - 1, 1));
    for (int lane = 0; lane < LANES; lane++) begin
      req_addr[64*lane+:64] <= {32'd0, $urandom_range(8 * WORDS - 1)} & (wide ? ~64'd7 : ~64'd3);
      req_data[64*lane+:64] <= {$urandom, $urandom};
      req_second[64*lane+:64] <= {$urandom, $urandom};
    end
  endtask

  task automatic predict;
    for (int lane = 0; lane < LANES; lane++) begin
      if (req_mask[lane]) begin
        automatic int refused = wave64_ref_atomic(
            model, int'(req_op), req_wide ? 8 : 4, int'(req_denormals), req_addr[64*lane+:64],
            req_data[64*lane+:64], req_second[64*lane+:64], expected[req_tag][lane]
        );
        if (refused != 0) $fatal(1, "tag %0d lane %0d is not a valid request", req_tag, lane);
      end
    end
  endtask

  task automatic check_response;
    for (int lane = 0; lane < LANES; lane++) begin
      if (rsp_mask[lane] && rsp_data[64*lane+:64] != expected[rsp_tag][lane]) begin
        $fatal(1, "tag %0d lane %0d: RTL %h, model %h", rsp_tag, lane, rsp_data[64*lane+:64], expected[rsp_tag][lane]);
      end
    end
  endtask

  task automatic check_memory;
    for (int word = 0; word < WORDS; word++) begin
      longint unsigned value;
      automatic int refused = wave64_ref_read(model, 8 * longint'(word), 8, value);
      if (refused != 0 || memory[64*word+:64] != value) begin
        $fatal(1, "word %0d: RTL %h, model %h", word, memory[64*word+:64], value);
      end
    end
  endtask

  always @(posedge clk) begin
    rst_n <= 1;
    if (rst_n) begin
      if (req_valid && req_ready) predict();
      if (!req_valid || req_ready) begin
        req_valid <= sent < BEATS;
        sent <= sent + 1;
        drive();
      end
      if (rsp_valid) begin
        check_response();
        checked <= checked + 1;
      end
    end
    if (checked == BEATS) begin
      check_memory();
      wave64_ref_delete(model);
      $display("%0d beats agree with the model", checked);
      $finish;
    end
    if ($time > 1000 * BEATS) $fatal(1, "the unit hangs");
  end
endmodule
