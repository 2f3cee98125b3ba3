wave64_test(tlm_test SOURCES lane_adapter_test.cpp lane_moves_test.cpp lane_payload_test.cpp LIBRARIES wave64::tlm)
