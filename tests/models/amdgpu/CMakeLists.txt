wave64_test(pci_gpu_test
  SOURCES function_test.cpp ring_test.cpp scheduler_test.cpp serve_test.cpp ../../support/amd_driver.cpp
          ../../support/hostile_driver.cpp ../../support/pci_platform.cpp
  LIBRARIES wave64::machine wave64_assembler wave64_program wave64_vfio_user_client)
