// The SystemC library does not load without this symbol. A program that has its own main() never calls it.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 1; }
