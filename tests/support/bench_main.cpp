// For a benchmark that starts at `sc_main`: no banner, and an exception is a failure with a message.
#include <cstdio>
#include <exception>

#include <systemc>

int main(int argc, char** argv) try { return sc_main(argc, argv); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
