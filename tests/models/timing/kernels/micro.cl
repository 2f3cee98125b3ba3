// Microbenchmarks. The latency kernels write to out[0] the mean number of cycles between two clock reads around one
// load of a dependent chain. `in` contains zeros, so the chain advances by `stride` bytes per load, modulo `bytes`.

#define TIMED(load) "s_waitcnt vmcnt(0) lgkmcnt(0)\ns_memtime %0\n" load "\ns_waitcnt vmcnt(0) lgkmcnt(0)\n" \
                    "s_memtime %1\ns_waitcnt lgkmcnt(0)"

#define CHASE(load, reg, base)                                                                                  \
  ulong sum = 0;                                                                                                \
  uint offset = 0;                                                                                              \
  for (uint n = 0; n < warmup_iterations + iterations; ++n) {                                                   \
    ulong start, end;                                                                                           \
    uint next;                                                                                                  \
    __asm volatile(TIMED(load) : "=&s"(start), "=&s"(end), "=&" reg(next) : reg(base + offset / 4) : "memory"); \
    sum += n < warmup_iterations ? 0 : end - start;                                                             \
    offset = (offset + next + stride) & (bytes - 1);                                                            \
  }                                                                                                             \
  out[0] = sum / iterations;

kernel void global_latency(global uint* in, global ulong* out, uint bytes, uint stride,
                           uint warmup_iterations, uint iterations) {
  CHASE("global_load_dword %2, %3, off", "v", in)
}

kernel void scalar_latency(global uint* in, global ulong* out, uint bytes, uint stride,
                           uint warmup_iterations, uint iterations) {
  CHASE("s_load_dword %2, %3, 0", "s", in)
}

kernel void lds_latency(global uint* in, global ulong* out, uint bytes, uint stride,
                        uint warmup_iterations, uint iterations) {
  local uint shared[1024];
  for (uint n = 0; n < 1024; ++n) shared[n] = in[0];
  CHASE("ds_read_b32 %2, %3", "v", shared)
}

// Each work-item reads 64 bytes per iteration. The work-groups sweep `bytes` together, `stride` bytes apart.
kernel void global_reads(global uint4* in, global ulong* out, uint bytes, uint stride, uint unused, uint iterations) {
  uint4 sum = 0;
  uint offset = get_group_id(0) * stride / 16 + get_local_id(0);
  for (uint n = 0; n < iterations; ++n, offset += (get_num_groups(0) + 1) * stride / 16) {
    for (uint k = 0; k < 4; ++k) sum += in[(offset + 256 * k) & (bytes / 16 - 1)];
    __asm volatile("" : "+v"(offset));
  }
  if (sum.x + sum.y + sum.z + sum.w != 0) out[0] = 1;
}

// Reads the same amount from the LDS, one dword at a time, with the lanes `stride` bytes apart.
__attribute__((amdgpu_flat_work_group_size(1, 1024)))
kernel void lds_reads(global uint* in, global ulong* out, uint bytes, uint stride, uint unused, uint iterations) {
  local uint shared[2048];
  shared[get_local_id(0)] = 0;
  local uint* lane_address = shared + get_local_id(0) % 64 * stride / 4;
  for (uint n = 0; n < iterations; ++n) {
    uint ignored;
    __asm volatile(".rept 16\nds_read_b32 %0, %1\n.endr\ns_waitcnt lgkmcnt(0)"
                   : "=&v"(ignored) : "v"(lane_address) : "memory");
  }
}
