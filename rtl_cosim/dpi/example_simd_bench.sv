// Checks a tiny SIMD unit against a wave of the model, one instruction at a time. docs/reference-models.md has the
// command that runs it, and +bug plants one in the unit.

// It has four VGPRs and three gfx900 instructions, and completes one in each cycle.
module example_simd (
    input  logic              clk,
    input  logic [63:0]       instruction,
    input  logic [63:0]       exec,
    output logic [63:0][31:0] lds_address,
    input  logic [63:0][31:0] lds_data,
    output logic [ 1:0]       destination,
    output logic [63:0][31:0] vgprs      [4]
);
  logic has_bug;
  initial begin
    has_bug = $test$plusargs("bug");
    for (int lane = 0; lane < 64; lane++) for (int n = 0; n < 4; n++) vgprs[n][lane] = n == 0 ? lane : 0;
  end

  wire is_ds_read = instruction[31:17] == {6'h36, 1'b0, 8'h36};
  wire is_add = instruction[31:25] == 7'h34;
  assign destination = is_ds_read ? instruction[57:56] : instruction[18:17];
  for (genvar lane = 0; lane < 64; lane++) begin : lanes
    // Source 0 is a VGPR, or an inline integer from 0 to 63.
    wire [31:0] a = instruction[8] ? vgprs[instruction[1:0]][lane] : 32'(instruction[5:0]);
    wire [31:0] b = vgprs[instruction[10:9]][lane];
    assign lds_address[lane] = vgprs[instruction[33:32]][lane] + 32'(instruction[15:0]);
    always @(posedge clk) begin
      if (exec[lane] || has_bug) vgprs[destination][lane] <= is_ds_read ? lds_data[lane] : is_add ? a + b : b << a[4:0];
    end
  end
endmodule

module example_simd_bench;
  import wave64_dpi_pkg::*;

  localparam logic [31:0] CODE[6] = '{
      32'h24020082,  // v_lshlrev_b32 v1, 2, v0
      32'hd86c0010, 32'h02000001,  // ds_read_b32 v2, v1 offset:16
      32'h68060500,  // v_add_u32 v3, v0, v2
      32'hbf810000,  // s_endpgm
      0
  };

  logic clk = 0;
  logic [63:0] instruction, exec = 64'h0fff_ffff_ffff_fff5;
  logic [63:0][31:0] lds_address, lds_data, vgprs[4];
  logic [1:0] destination;
  example_simd unit (.*);
  always_comb for (int lane = 0; lane < 64; lane++) lds_data[lane] = lds_address[lane] * 32'h9e3779b9;

  chandle wave;

  function automatic void check(int status);
    if (status != 0) $fatal(1, "the model returned status %0d", status);
  endfunction

  // Compares the unit's request with the model's, and gives the model what the unit loads.
  function automatic void serve_request();
    int command, space, op, bytes, elements, stride;
    longint unsigned mask, address;
    check(wave64_wave_get_request(wave, command, space, op, bytes, elements, stride, mask));
    if (command != WAVE64_LOAD || space != WAVE64_GROUP || bytes != 4 || mask != exec) $fatal(1, "wrong request");
    for (int lane = 0; lane < 64; lane++) begin
      check(wave64_wave_get_address(wave, lane, address));
      if (mask[lane] && address != 64'(lds_address[lane])) $fatal(1, "lane %0d has a wrong address", lane);
      check(wave64_wave_set_read_data(wave, lane, 0, lds_data[lane]));
    end
  endfunction

  function automatic void compare_result();
    int number = wave64_wave_get_written_register(wave, 0);
    int unsigned expected;
    if (number != WAVE64_VGPR0 + int'(destination)) $fatal(1, "%s: wrong destination", wave64_wave_get_text(wave));
    for (int lane = 0; lane < 64; lane++) begin
      check(wave64_wave_get_register(wave, number, lane, expected));
      if (vgprs[destination][lane] != expected)
        $fatal(1, "%s: lane %0d is %h; expected %h", wave64_wave_get_text(wave), lane, vgprs[destination][lane], expected);
    end
  endfunction

  initial begin
    longint unsigned pc;
    int status, count;
    wave = wave64_wave_new("gfx900");
    for (int index = 0; index < 6; index++) check(wave64_wave_write_code(wave, 4 * index, CODE[index]));
    for (int lane = 0; lane < 64; lane++) check(wave64_wave_set_register(wave, WAVE64_VGPR0, lane, lane));
    check(wave64_wave_set_register(wave, WAVE64_EXEC, 0, exec[31:0]));
    check(wave64_wave_set_register(wave, WAVE64_EXEC + 1, 0, exec[63:32]));
    status = WAVE64_STEP_DONE;
    for (count = 0; status != WAVE64_STEP_ENDED; count++) begin
      check(wave64_wave_get_pc(wave, pc));
      instruction = {CODE[pc[4:2]+1], CODE[pc[4:2]]};
      #1 status = wave64_wave_step(wave);
      if (status == WAVE64_STEP_NEEDS_DATA) begin
        serve_request();
        status = wave64_wave_step(wave);
      end
      if (status != WAVE64_STEP_ENDED) begin
        check(status);
        clk = 1;
        #1 clk = 0;
        compare_result();
      end
    end
    $display("%0d instructions agree", count);
    wave64_wave_delete(wave);
    $finish;
  end
endmodule
