// The model's atomic unit behind a C ABI, for a SystemVerilog bench. wave64_dpi_pkg.sv imports it. It needs neither
// SystemC nor Verilator. Operations and denormal modes are numbered as in docs/rtl-ports.md.
#ifndef WAVE64_REFERENCE_MODEL_H
#define WAVE64_REFERENCE_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

/// A sparse memory that reads as zeros until it is written. Null if the host is out of memory.
void* wave64_ref_new(void);
void wave64_ref_delete(void* ref);

// The other functions return 0, or 1 without side effects if an argument is invalid: `bytes` is 4 or 8, and 4 for a
// packed operation, and `address` is a multiple of it.

int wave64_ref_write(void* ref, unsigned long long address, int bytes, unsigned long long value);
int wave64_ref_read(void* ref, unsigned long long address, int bytes, unsigned long long* value);

/// Applies one lane to the memory. Call it for the lanes in the order in which the unit applies them.
int wave64_ref_atomic(void* ref, int op, int bytes, int denormals, unsigned long long address, unsigned long long data,
                      unsigned long long second, unsigned long long* old);

/// The ALU only: computes the new value of a word whose value was `old`.
int wave64_ref_alu(int op, int bytes, int denormals, unsigned long long old, unsigned long long data,
                   unsigned long long second, unsigned long long* result);

#ifdef __cplusplus
}
#endif

#endif
