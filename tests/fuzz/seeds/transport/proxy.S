// Maps RAM, assigns the BARs, accesses them and raises an MSI.
#include "record.inc"
.byte 0
text_record 2, 6, ""
text_record 0, 7, ""
.byte 1, 0, 192
.irp value, 0x100000, 0x8000, 0x1000
  .quad \value, 0, 0, 0, 0, 0, 0, 0
.endr
record 0, 3, 0x10, 0, 4
record 0, 2, 0x18, 0xfe800000, 4
record 0, 2, 0x24, 0xfeb00000, 4
record 0, 4, 0xfe800008, 0, 1, 2, 8, 1
record 0x20, 5, 0xfeb00004, 0, 0, 0, 4, 1
record 0, 2, 0x14, 2, 4
text_record 0x48, 0, "OK\nOK 0x8000f804\n"
record 0, 5, 0xfeb00004, 0, 0, 0, 4, 1
