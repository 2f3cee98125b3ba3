# build/firmware-rv64.elf and build/firmware-rv32.elf, with the driver's sources and kernels for every target.
set(targets 701 803 900 906 908 90a 942)
# The libraries are listed explicitly, because clang would also require one for gfx942, which Debian lacks.
foreach(library opencl ockl oclc_abi_version_500)
  list(APPEND libraries -Xclang -mlink-builtin-bitcode -Xclang ${WAVE64_DEVICE_LIBRARIES}/${library}.bc)
endforeach()
foreach(target IN LISTS targets)
  add_custom_command(OUTPUT gfx${target}.hsaco
    COMMAND ${WAVE64_CLANG} -target amdgcn-amd-amdhsa -mcpu=gfx${target} -nogpulib -O2 -Wno-linker-warnings ${libraries}
            ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl -o gfx${target}.hsaco
    DEPENDS kernels.cl VERBATIM)
  list(APPEND code_objects gfx${target}.hsaco)
endforeach()

get_target_property(driver_sources wave64_driver SOURCES)
list(TRANSFORM driver_sources PREPEND ${PROJECT_SOURCE_DIR}/platform/driver/)
set(sources board.c main.c)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(JOIN targets , target_list)
set(headers platform/soc/memory_map.h models/memory/page_table.h models/control/aql.h
            models/control/registers.def models/control/registers.h models/control/sdma.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/)
foreach(name byte_range code_object driver elf_reader kernel_arguments launch metadata_reader)
  list(APPEND headers ${PROJECT_SOURCE_DIR}/platform/driver/${name}.h)
endforeach()
set(options -ffreestanding -mcmodel=medany -O2 -gline-tables-only -Wall -Wextra -Wconversion -I${WAVE64_INCLUDE_DIR})

foreach(bits 32 64)
  set(firmware ${PROJECT_BINARY_DIR}/firmware-rv${bits}.elf)
  add_custom_command(OUTPUT ${firmware}
    COMMAND ${WAVE64_CLANG} -target riscv${bits}-unknown-elf -march=rv${bits}imac_zicsr ${options}
            $<$<BOOL:${WAVE64_WERROR}>:-Werror> -DTARGETS=${target_list} -nostdlib -fuse-ld=lld
            -T ${CMAKE_CURRENT_SOURCE_DIR}/firmware.ld ${CMAKE_CURRENT_SOURCE_DIR}/start.S ${sources} ${driver_sources}
            -o ${firmware}
    DEPENDS start.S firmware.ld board.h ${sources} ${driver_sources} ${headers} ${code_objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND firmwares ${firmware})
endforeach()
add_custom_target(wave64_firmware ALL DEPENDS ${firmwares})

if(WAVE64_TESTS)
  add_custom_target(lint_firmware
    COMMAND ${WAVE64_CLANG_TIDY} -quiet ${sources} -- -target riscv64-unknown-elf ${options} VERBATIM)
endif()
