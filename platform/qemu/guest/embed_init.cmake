# cmake -DINPUT=FILE -DOUTPUT=FILE -P embed_init.cmake writes C source that holds the bytes of INPUT.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE ".." "\\\\x\\0" escapes "${digits}")
file(WRITE ${OUTPUT} "const char wave64_guest_init[] = \"${escapes}\";
const unsigned long wave64_guest_init_size = sizeof wave64_guest_init - 1;\n")
