// For docs/debugging.md. The bug is intentional: barrier(CLK_LOCAL_MEM_FENCE) belongs between the store and the load.
kernel void reverse(global int* data, local int* shared) {
  const size_t i = get_local_id(0);
  shared[i] = data[i];
  data[i] = shared[127 - i];
}
