add_library(wave64_bench_main STATIC ../support/bench_main.cpp)
wave64_compile_options(wave64_bench_main)
target_link_libraries(wave64_bench_main PUBLIC SystemC::systemc)

wave64_bench(startup SOURCES startup_bench.cpp LIBRARIES wave64_bench_main wave64::loader wave64_program)

# For timed_jobs.h.
add_library(wave64_timed_jobs INTERFACE)
target_link_libraries(wave64_timed_jobs INTERFACE wave64_bench_main wave64_workloads wave64_program)
target_compile_definitions(wave64_timed_jobs INTERFACE WAVE64_BENCH_JOBS="${PROJECT_BINARY_DIR}/bench/jobs")

wave64_bench(workloads SOURCES workloads_bench.cpp LIBRARIES wave64_timed_jobs wave64_exec)
wave64_bench(scaling SOURCES scaling_bench.cpp LIBRARIES wave64_timed_jobs)

wave64_bench(timing SOURCES timing_bench.cpp LIBRARIES wave64_bench_main wave64_microbenchmarks)

wave64_bench(check SOURCES check_bench.cpp LIBRARIES wave64_timed_jobs)
add_subdirectory(opcodes)

add_subdirectory(control)
wave64_bench(cosim SOURCES cosim_bench.cpp LIBRARIES wave64_bench_main wave64::cosim)
