add_library(wave64_vfio_user_client STATIC ${PROJECT_SOURCE_DIR}/tests/support/vfio_user_client.cpp)
wave64_compile_options(wave64_vfio_user_client)
target_link_libraries(wave64_vfio_user_client PUBLIC wave64::transport)

wave64_test(transport_test
  SOURCES guest_memory_map_test.cpp message_socket_test.cpp proxy_test.cpp socket_listener_test.cpp vfio_user_test.cpp
  LIBRARIES wave64_vfio_user_client)
