// A packet of each kind, in the input format of tests/fuzz/packet.cpp.
ring:
  .long 1 << 16, 0  // NOP
  .long 1, 255, 0, 0x1000, 0, 0x2000, 0  // Copy
  .long 0x40000401, 0x1000, 0, 0, 15 << 13, 63, 0x2000, 0, 0, 15 << 13, 63, 1 << 16 | 3, 1  // Sub-window copy
  .long 0x8000000b, 0x1000, 0, 7, 60  // Fill
  .long 0xb0000008, 0x1000, 0, 7, -1, 3 << 16  // Poll
  .long 0x5e00000a, 0x1000, 0, 1, 0, 0, 0, 0  // Atomic
  .long 0x20d, 0x1000, 0  // Timestamp
  .long 5, 0x1000, 0, 9  // Fence
  .long 6, 1  // Trap
end:
  .org 512 + 56
  .quad end - ring  // The write index
  .org 768
  .long GPU << 28 | (2 + (GPU & 1)) << 24
