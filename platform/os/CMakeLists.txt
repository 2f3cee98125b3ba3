wave64_library(os cache_directory.cpp document.cpp files.cpp output_files.cpp process.cpp supervisor.cpp)
target_link_libraries(wave64_os PUBLIC wave64::lanes fmt::fmt nlohmann_json::nlohmann_json)
