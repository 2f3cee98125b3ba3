// One step of a lattice Boltzmann fluid on a torus: nine loads from the neighbours, a collision, and nine stores.
kernel void flow(global const float *in, global float *out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float populations[9], density = 0;
  float2 velocity = 0;
  for (int direction = 0; direction < 9; ++direction) {
    int dx = direction % 3 - 1, dy = direction / 3 - 1;
    populations[direction] = in[(direction * n + ((y - dy) & (n - 1))) * n + ((x - dx) & (n - 1))];
    density += populations[direction];
    velocity += populations[direction] * (float2)(dx, dy);
  }
  velocity /= density;
  for (int direction = 0; direction < 9; ++direction) {
    float projection = 3 * dot(velocity, (float2)(direction % 3 - 1, direction / 3 - 1));
    float weight = direction == 4 ? 4.0f / 9 : direction % 2 ? 1.0f / 9 : 1.0f / 36;
    float equilibrium =
        weight * density * (1 + projection + projection * projection / 2 - 1.5f * dot(velocity, velocity));
    out[(direction * n + y) * n + x] = mix(populations[direction], equilibrium, 0.8f);
  }
}
