wave64_library(job comparison.cpp config_file.cpp buffer_contents.cpp data_file.cpp element_type.cpp job.cpp job_buffer.cpp
  job_runner.cpp npy_header.cpp)
target_link_libraries(wave64_job PUBLIC wave64::loader wave64::machine)
