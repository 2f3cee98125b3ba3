// One record of ../../transport.cpp, with a payload of dwords.
.macro record flags, command, dwords:vararg
  .byte \flags, \command, 2f - 1f
1:.long \dwords
2:
.endm

.macro text_record flags, command, text
  .byte \flags, \command, 2f - 1f
1:.ascii "\text"
2:
.endm
