// Encodes three bytes as four characters: byte loads and stores, shifts and selects.
uchar encode_sextet(uint code) {
  return code < 26 ? 'A' + code : code < 52 ? 'a' + code - 26 : code < 62 ? '0' + code - 52 : code == 62 ? '+' : '/';
}

kernel void encode(global const uchar *bytes, global uchar *text) {
  size_t n = get_global_id(0);
  uint bits = bytes[3 * n] << 16 | bytes[3 * n + 1] << 8 | bytes[3 * n + 2];
  for (int index = 0; index < 4; ++index) text[4 * n + index] = encode_sextet(bits >> (18 - 6 * index) & 63);
}
