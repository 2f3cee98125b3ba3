wave64_library(transport guest_memory_map.cpp message_socket.cpp proxy_bars.cpp proxy_transport.cpp qtest_client.cpp
  socket_listener.cpp vfio_user_protocol.cpp vfio_user_transport.cpp)
target_link_libraries(wave64_transport PUBLIC wave64::os)
