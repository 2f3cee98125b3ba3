// The entry point, and the kernels' code objects.
  .section .text.start, "ax"
  .globl _start
_start:
  la sp, stack_top
  call main
  tail board_exit

// struct kernel_file in main.c, one for each target and then zeros.
  .section .rodata
  .globl kernel_files
  .balign 8
kernel_files:
  .irp target, TARGETS
  .dc.a 0x\target, gfx\target, gfx\target\()_end - gfx\target
  .endr
  .dc.a 0, 0, 0

  .irp target, TARGETS
gfx\target:
  .incbin "gfx\target\().hsaco"
gfx\target\()_end:
  .endr
