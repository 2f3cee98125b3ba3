wave64_library(driver address_space.c code_object.c device.c elf_reader.c kernel_arguments.c kernel_lookup.c launch.c
  metadata_reader.c queue_control.c result.c submission.c)
target_compile_options(wave64_driver PRIVATE -ffreestanding)
