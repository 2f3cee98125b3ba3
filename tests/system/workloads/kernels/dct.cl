// The cosine transform of 8 by 8 blocks of 16-bit samples, in fixed point: by rows and then by columns, in the LDS.
kernel void transform(global const short *in, constant int *basis, global short *out, int width) {
  local int block[8][8], rows[8][8];
  int x = get_local_id(0), y = get_local_id(1), index = get_global_id(1) * width + get_global_id(0), sum = 0;
  block[y][x] = in[index];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int n = 0; n < 8; ++n) sum += block[y][n] * basis[8 * x + n];
  rows[y][x] = sum >> 10;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0;
  for (int n = 0; n < 8; ++n) sum += rows[n][x] * basis[8 * y + n];
  out[index] = sum >> 10;
}
