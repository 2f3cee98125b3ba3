# The guest's init runs before any file of the host is mounted, so it is static, which rules out the sanitizers.
add_executable(wave64_guest_init
  init/channel.c init/main.c init/modules.c init/mounts.c init/program.c init/support.c init/tools.c)
wave64_compile_options(wave64_guest_init)
target_compile_definitions(wave64_guest_init PRIVATE _GNU_SOURCE)
target_compile_options(wave64_guest_init PRIVATE -fno-sanitize=all)
target_link_options(wave64_guest_init PRIVATE -fno-sanitize=all -static -s)
set_target_properties(wave64_guest_init PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The library embeds it, so nothing needs installing. The array is C because ccache cannot see into an .incbin.
add_custom_command(OUTPUT embedded_init.c DEPENDS wave64_guest_init embed_init.cmake
  COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:wave64_guest_init> -DOUTPUT=embedded_init.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_init.cmake
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_init.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(Threads REQUIRED)
wave64_library(guest boot_images.cpp cpio_archive.cpp decompression.cpp guest_monitor.cpp initramfs.cpp
  kernel_image.cpp kernel_log.cpp kernel_modules.cpp log_summary.cpp qemu_command.cpp qemu_process.cpp
  stream_forwarder.cpp terminal.cpp virtual_machine.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_init.c)
target_link_libraries(wave64_guest PUBLIC wave64::os PRIVATE Threads::Threads)
