// Each work-item squares one number, and its neighbor stores the result. `factors` is in scratch memory.
kernel void square(global uint* numbers, local uint* squares) {
  volatile uint factors[4];
  const uint id = get_global_id(0);
  factors[id % 4] = numbers[id];
  squares[get_local_id(0)] = factors[id % 4] * factors[id % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  numbers[id ^ 1] = squares[get_local_id(0) ^ 1];
}

kernel void wait_for_zero(volatile global uint* flag) {
  while (*flag != 0) {
  }
}
