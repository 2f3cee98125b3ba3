ENTRY(_start)
SECTIONS {
  . = 0x80000000;
  .text : { *(.text.start) *(.text*) }
  .rodata : { *(.rodata* .srodata*) }
  /* Unicorn is slow to write to a page that holds code. */
  . = ALIGN(4096);
  .data : { *(.data* .sdata*) }
  .bss : { *(.bss* .sbss*) }
  . = ALIGN(4096) + 64K;
  stack_top = .;
  free_memory = .;
}
