// The operation_set of a library whose units implement a subset. Compiled at run time.
extern "C" __attribute__((visibility("default"))) const unsigned wave64_rtl_operations = WAVE64_OPERATIONS;
