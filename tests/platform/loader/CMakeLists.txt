wave64_test(loader_test SOURCES loader_test.cpp LIBRARIES wave64::loader)
