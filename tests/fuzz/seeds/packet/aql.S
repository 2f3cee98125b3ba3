// A packet of each kind, in the input format of tests/fuzz/packet.cpp.
ring:
  .short 0x1502, 2, 64, 2, 1, 0  // Dispatch
  .long 100, 3, 1, 16, 256
  .quad descriptor - ring, data - ring, 0, signal - ring
  .quad 0x1503, signal - ring, 0, 0, 0, 0, 0, 0  // Barrier-AND
  .quad 0x1505, 0, signal - ring, 0, 0, 0, 0, 0  // Barrier-OR
  .quad 0x21500, signal - ring, 0, -1, 0, 0, 0, signal - ring  // Barrier-value
  .long 0x11500, 0xc0023f00, commands - ring, 0, 9, 10  // PM4
  .org 512
  .org 512 + 56
  .quad 5  // The write index
  .org 512 + 140
  .long 1 << 12 | 8, 0x2000, 0x80000000, 0x2000, 0  // Scratch
  .org 512 + 180
  .long 8, 0, 0  // Profiling
  .quad inactive - ring
  .org 768
signal:
  .quad 1, 1, data - ring, 7, 0, 0, 0, 0
inactive:
  .quad 1, 0, data - ring, 8, 0, 0, 0, 0
descriptor:
  .long 256, 16, 8, 0
  .quad code - descriptor
  .long 0, 0, 0, 0, 0, 0, 0xc1, 0x8d, 9, 0
commands:
  .long 0xc0055800, 1 << 29, 0, 0, 0, 0, 0, 0xc0001000, 0
data:
  .quad 0x1000, 0
  .org 1024
code:
  s_load_dwordx2 s[8:9], s[4:5], 0
  v_lshlrev_b32 v1, 2, v0
  s_mov_b32 m0, -1
  ds_write_b32 v1, v0
  buffer_store_dword v0, off, s[0:3], s7
  s_waitcnt 0
  s_barrier
  v_mov_b32 v2, s8
  v_mov_b32 v3, s9
  flat_atomic_add v[2:3], v0
  flat_store_dword v[2:3], v0
  s_sendmsg sendmsg(MSG_INTERRUPT)
  s_endpgm
  .long GPU << 28 | 1 << 24
