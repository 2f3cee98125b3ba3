wave64_test(encoding_test
  SOURCES counts_test.cpp disassembler_test.cpp formats.cpp llvm_mc.cpp operands_test.cpp sweep.cpp sweep_test.cpp
  LIBRARIES wave64::execution wave64::os fmt::fmt)
target_compile_definitions(encoding_test PRIVATE WAVE64_ISA_DOC="${PROJECT_SOURCE_DIR}/docs/isa.md")

