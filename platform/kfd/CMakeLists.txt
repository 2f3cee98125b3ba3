pkg_check_modules(libdrm REQUIRED libdrm_amdgpu)

add_library(wave64_kfd STATIC
  device.cpp event_table.cpp gpu_memory.cpp gpu_thread.cpp loaded_objects.cpp
  process_memory.cpp queue_clocks.cpp queue_stops.cpp
  shared_file.cpp topology.cpp user_queues.cpp)
wave64_compile_options(wave64_kfd)
target_link_libraries(wave64_kfd PUBLIC wave64::machine wave64::loader)
# linux/kfd_ioctl.h includes <drm/drm.h>, which Debian ships only under another name.
find_path(WAVE64_LIBDRM_HEADERS amdgpu_drm.h HINTS ${libdrm_INCLUDE_DIRS} REQUIRED)
file(CREATE_LINK ${WAVE64_LIBDRM_HEADERS} ${CMAKE_CURRENT_BINARY_DIR}/drm SYMBOLIC)
target_include_directories(wave64_kfd SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

add_library(wave64_preload MODULE
  preload/allocations.c preload/files.c preload/images.c preload/libdrm.c preload/lifetime.c preload/memory.c
  preload/signals.c preload/symbols.c)
wave64_compile_options(wave64_preload)
target_include_directories(wave64_preload SYSTEM PRIVATE ${libdrm_INCLUDE_DIRS})
target_compile_definitions(wave64_preload PRIVATE _GNU_SOURCE WAVE64_SIMULATOR_FILE="$<TARGET_FILE_NAME:wave64_simulator>")
# Fortified headers define open() inline. Programs that never use the GPU must not load the sanitizers' runtime.
target_compile_options(wave64_preload PRIVATE -U_FORTIFY_SOURCE -fno-sanitize=all)
target_link_options(wave64_preload PRIVATE -fno-sanitize=all)
set_target_properties(wave64_preload PROPERTIES
  C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WAVE64_EXEC_DIR})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${WAVE64_EXEC_DIR}/nodes/0 ${PROJECT_BINARY_DIR}/${WAVE64_EXEC_DIR}/nodes/1)
install(TARGETS wave64_preload DESTINATION ${WAVE64_EXEC_DIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/${WAVE64_EXEC_DIR}/nodes DESTINATION ${WAVE64_EXEC_DIR})
