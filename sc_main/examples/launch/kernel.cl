// Reverses the order of the work-items in each work-group through LDS, and sums a table of `count` <= 32 in scratch.
kernel void reverse_sums(global uint* sums, uint count) {
  local uint ids[64];
  volatile uint table[32];
  ids[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint n = 0; n < count; ++n) table[n] = ids[63 - get_local_id(0)] + n;
  uint sum = 0;
  for (uint n = 0; n < count; ++n) sum += table[n];
  sums[get_global_id(0)] = sum;
}
