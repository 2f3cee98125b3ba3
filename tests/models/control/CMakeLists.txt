wave64_test(gpu_test
  SOURCES aql_test.cpp dispatch_test.cpp dma_test.cpp formats_test.cpp fuzz_test.cpp gpu_fixture.cpp noncompliant_memory_test.cpp
          page_table_test.cpp register_test.cpp timeline_test.cpp
  LIBRARIES wave64::os wave64::machine wave64_assembler)
target_compile_definitions(gpu_test PRIVATE WAVE64_DOCS="${PROJECT_SOURCE_DIR}/docs")
