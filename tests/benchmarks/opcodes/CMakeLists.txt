wave64_bench(opcodes SOURCES kinds.cpp opcodes.cpp sample_code.cpp LIBRARIES wave64::dispatch wave64_assembler fmt::fmt)
