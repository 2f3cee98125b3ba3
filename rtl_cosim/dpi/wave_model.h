// One wave of the model behind a C ABI, as the reference for RTL of a SIMD unit. wave64_dpi_pkg.sv imports it. It has
// no memory: the bench reads each request, and supplies what is loaded.
#ifndef WAVE64_WAVE_MODEL_H
#define WAVE64_WAVE_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

/// Registers are numbered as source operands are: 0 to 127 are the SGPRs, VCC, M0 and EXEC.
enum wave64_wave_operand {
  WAVE64_VCC = 106,
  WAVE64_M0 = 124,
  WAVE64_EXEC = 126,
  WAVE64_SCC = 253,
  WAVE64_VGPR0 = 256,
  WAVE64_ACCVGPR0 = 512,
  WAVE64_MODE = 768
};

enum wave64_step_status {
  WAVE64_STEP_DONE = 0,
  WAVE64_STEP_INVALID_ARGUMENT = 1,
  WAVE64_STEP_NEEDS_DATA = 2,  ///< No register has changed. Supply the data, and step again
  WAVE64_STEP_ENDED = 3,       ///< `s_endpgm`
  WAVE64_STEP_ILLEGAL = 4,     ///< There is no instruction of the target at the PC
  WAVE64_STEP_UNSUPPORTED = 5  ///< The instruction needs more than a wave, as a trap does, or makes two requests
};

enum wave64_command { WAVE64_LOAD, WAVE64_STORE, WAVE64_ATOMIC };
enum wave64_segment { WAVE64_GLOBAL, WAVE64_GROUP, WAVE64_SCRATCH, WAVE64_FLAT, WAVE64_SCALAR };

/// `target` is a name such as "gfx900". Null if there is no such target. EXEC has all lanes, MODE keeps denormals and
/// has the IEEE and DX10_CLAMP bits, and the PC and all other registers are 0.
void* wave64_wave_new(const char* target);
void wave64_wave_delete(void* wave);

// Unless stated otherwise, the other functions return 0, or 1 without side effects if an argument is invalid.

/// Raw code: one dword, or a file of at most 64 MiB. `address` is a multiple of 4.
int wave64_wave_write_code(void* wave, unsigned long long address, unsigned word);
int wave64_wave_load_code(void* wave, unsigned long long address, const char* path);

int wave64_wave_set_pc(void* wave, unsigned long long pc);
int wave64_wave_get_pc(void* wave, unsigned long long* pc);
/// `lane` is 0 for a register that is not a vector.
int wave64_wave_set_register(void* wave, int number, int lane, unsigned value);
int wave64_wave_get_register(void* wave, int number, int lane, unsigned* value);

/// Executes the instruction at the PC, and returns a `wave64_step_status`. Barriers and waits complete at once.
int wave64_wave_step(void* wave);
/// The last step's instruction as text, valid until the next step.
const char* wave64_wave_get_text(void* wave);
/// The number of the last step's `index`th written register, in ascending order, or -1 after the last. These are the
/// instruction's destinations, and any other register that it changed.
int wave64_wave_get_written_register(void* wave, int index);

/// The last step's memory request; 1 if it made none. Each lane of `mask` accesses `elements` times `bytes` bytes, with
/// `stride` bytes from one element to the next. A scalar request has only lane 0. `op` is that of docs/rtl-ports.md.
int wave64_wave_get_request(void* wave, int* command, int* space, int* op, int* bytes, int* elements, int* stride,
                            unsigned long long* mask);
int wave64_wave_get_address(void* wave, int lane, unsigned long long* address);
/// A dword of a store's data. An atomic's second operand starts at dword 2.
int wave64_wave_get_write_data(void* wave, int lane, int dword, unsigned* value);
/// After WAVE64_STEP_NEEDS_DATA: a dword of the loaded data, or of an atomic's old value, zero-extended. The default is
/// 0.
int wave64_wave_set_read_data(void* wave, int lane, int dword, unsigned value);

#ifdef __cplusplus
}
#endif

#endif
