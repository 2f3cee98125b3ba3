// Negotiates, and sends each command.
#include "record.inc"
.byte 1
.byte 0, 1, 4f - 3f
3:.long 0
.asciz "{\"capabilities\":{\"max_msg_fds\":8,\"max_dma_maps\":100}}"
4:
record 1, 2, 32, 3, 0x1000, 0, 0x100000, 0, 0x8000, 0
record 0, 4, 16, 0, 0, 0
record 0, 5, 32, 0, 0, 0, 0, 0, 0, 0
record 0, 7, 16, 0, 1, 0
record 0x22, 8, 20, 0x24, 1, 0, 1
record 0x10, 9, 0x10, 0, 7, 4
record 0, 10, 8, 0, 2, 8, 1, 2
record 0, 3, 24, 0, 0x100000, 0, 0x8000, 0
text_record 0, 13, ""
