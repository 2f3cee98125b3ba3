# Unicorn is GPL, so this library is not installed and only wave64-soc links it.
add_library(wave64_soc STATIC firmware.cpp peripherals.cpp riscv_cpu.cpp soc.cpp)
wave64_compile_options(wave64_soc)
target_link_libraries(wave64_soc PUBLIC wave64::loader wave64::machine PRIVATE PkgConfig::libelf PkgConfig::unicorn)
