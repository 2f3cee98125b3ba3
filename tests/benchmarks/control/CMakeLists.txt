find_package(benchmark REQUIRED)
wave64_bench(dispatch SOURCES dispatch_bench.cpp
  LIBRARIES wave64_assembler wave64_bench_main wave64::machine benchmark::benchmark)

wave64_bench(dmi SOURCES dmi_bench.cpp LIBRARIES wave64_timed_jobs)
