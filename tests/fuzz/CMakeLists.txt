# Built only by the preset `fuzz`. `./dev fuzz` runs them.
add_custom_target(fuzzers)
foreach(name harness json_mutator)
  add_library(wave64_fuzz_${name} OBJECT ${name}.cpp)
  wave64_compile_options(wave64_fuzz_${name})
endforeach()
# The mutator's coverage is irrelevant to an input.
target_compile_options(wave64_fuzz_json_mutator PRIVATE -fno-sanitize=all)

foreach(name code_object config instruction job packet pci_gpu replay transport)
  add_executable(fuzz_${name} ${name}.cpp)
  wave64_compile_options(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE wave64_fuzz_harness wave64::job wave64::cosim wave64::debug)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus/${name})
endforeach()

target_sources(fuzz_pci_gpu PRIVATE ../support/amd_driver.cpp ../support/hostile_driver.cpp ../support/pci_platform.cpp)
target_link_libraries(fuzz_transport PRIVATE wave64::transport)

set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
set(corpus ${PROJECT_BINARY_DIR}/corpus)
foreach(name config job replay)
  target_link_libraries(fuzz_${name} PRIVATE wave64_fuzz_json_mutator)
  file(COPY ${seeds}/${name} DESTINATION ${corpus})
endforeach()

set(clang COMMAND_ERROR_IS_FATAL ANY COMMAND ${WAVE64_CLANG} -nogpulib)
foreach(version 4 5 6)
  execute_process(${clang} -target amdgcn-amd-amdhsa -mcpu=gfx90a -O2 -gline-tables-only
    -mcode-object-version=${version} ${seeds}/code_object/kernel.cl -o ${corpus}/code_object/v${version})
endforeach()
execute_process(${clang} -x hip -nogpuinc --offload-device-only --offload-arch=gfx803 --offload-arch=gfx942 -O2
  ${seeds}/code_object/bundle.hip -o ${corpus}/code_object/bundle)
execute_process(${clang} -x hip -nogpuinc --offload-device-only --offload-arch=gfx900 --offload-compress -O2
  ${seeds}/code_object/bundle.hip -o ${corpus}/code_object/compressed_bundle)

function(assemble_seed source output)
  execute_process(${clang} -target amdgcn-amd-amdhsa -mcpu=gfx900 ${ARGN} -c ${seeds}/${source}.S -o -
    COMMAND llvm-objcopy-19 -O binary --only-section=.text - ${corpus}/${output})
endfunction()
foreach(name aql dma)
  foreach(gpu 0 1 2)
    assemble_seed(packet/${name} packet/${name}${gpu} -DGPU=${gpu})
  endforeach()
endforeach()
foreach(name proxy vfio_user)
  assemble_seed(transport/${name} transport/${name})
endforeach()
