kernel void square(global uint* squares) {
  const uint id = get_global_id(0);
  squares[id] = id * id;
}
