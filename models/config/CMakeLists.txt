wave64_interface_library(config wave64::lanes)
