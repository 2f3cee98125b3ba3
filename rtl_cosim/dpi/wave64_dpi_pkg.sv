// The reference model for SystemVerilog benches. Link libwave64_dpi.so; reference_model.h has the contracts.
package wave64_dpi_pkg;

  import "DPI-C" function chandle wave64_ref_new();
  import "DPI-C" function void wave64_ref_delete(input chandle model);

  import "DPI-C" function int wave64_ref_write(
    input chandle model,
    input longint unsigned address,
    input int bytes,
    input longint unsigned value
  );

  import "DPI-C" function int wave64_ref_read(
    input chandle model,
    input longint unsigned address,
    input int bytes,
    output longint unsigned value
  );

  import "DPI-C" function int wave64_ref_atomic(
    input chandle model,
    input int op,
    input int bytes,
    input int denormals,
    input longint unsigned address,
    input longint unsigned data,
    input longint unsigned second,
    output longint unsigned old
  );

  import "DPI-C" function int wave64_ref_alu(
    input int op,
    input int bytes,
    input int denormals,
    input longint unsigned old,
    input longint unsigned data,
    input longint unsigned second,
    output longint unsigned result
  );

  // A wave that executes one instruction at a time. wave_model.h has the contracts.
  localparam int WAVE64_VCC = 106, WAVE64_M0 = 124, WAVE64_EXEC = 126, WAVE64_SCC = 253;
  localparam int WAVE64_VGPR0 = 256, WAVE64_ACCVGPR0 = 512, WAVE64_MODE = 768;
  localparam int WAVE64_STEP_DONE = 0, WAVE64_STEP_INVALID_ARGUMENT = 1, WAVE64_STEP_NEEDS_DATA = 2;
  localparam int WAVE64_STEP_ENDED = 3, WAVE64_STEP_ILLEGAL = 4, WAVE64_STEP_UNSUPPORTED = 5;
  localparam int WAVE64_LOAD = 0, WAVE64_STORE = 1, WAVE64_ATOMIC = 2;
  localparam int WAVE64_GLOBAL = 0, WAVE64_GROUP = 1, WAVE64_SCRATCH = 2, WAVE64_FLAT = 3, WAVE64_SCALAR = 4;

  import "DPI-C" function chandle wave64_wave_new(input string target);
  import "DPI-C" function void wave64_wave_delete(input chandle wave);
  import "DPI-C" function int wave64_wave_write_code(
    input chandle wave,
    input longint unsigned address,
    input int unsigned word
  );
  import "DPI-C" function int wave64_wave_load_code(
    input chandle wave,
    input longint unsigned address,
    input string path
  );
  import "DPI-C" function int wave64_wave_set_pc(input chandle wave, input longint unsigned pc);
  import "DPI-C" function int wave64_wave_get_pc(input chandle wave, output longint unsigned pc);
  import "DPI-C" function int wave64_wave_set_register(
    input chandle wave,
    input int number,
    input int lane,
    input int unsigned value
  );
  import "DPI-C" function int wave64_wave_get_register(
    input chandle wave,
    input int number,
    input int lane,
    output int unsigned value
  );
  import "DPI-C" function int wave64_wave_step(input chandle wave);
  import "DPI-C" function string wave64_wave_get_text(input chandle wave);
  import "DPI-C" function int wave64_wave_get_written_register(input chandle wave, input int index);
  import "DPI-C" function int wave64_wave_get_request(
    input chandle wave,
    output int command,
    output int space,
    output int op,
    output int bytes,
    output int elements,
    output int stride,
    output longint unsigned mask
  );
  import "DPI-C" function int wave64_wave_get_address(
    input chandle wave,
    input int lane,
    output longint unsigned address
  );
  import "DPI-C" function int wave64_wave_get_write_data(
    input chandle wave,
    input int lane,
    input int dword,
    output int unsigned value
  );
  import "DPI-C" function int wave64_wave_set_read_data(
    input chandle wave,
    input int lane,
    input int dword,
    input int unsigned value
  );

endpackage
