// One level of a breadth-first search: few active lanes, with scattered accesses along the edges.
kernel void expand(global const uint *start, global const uint *edges, global const uint *frontier, global uint *next,
                   global uint *depth, uint level) {
  uint node = get_global_id(0);
  if (frontier[node] != level) return;
  for (uint edge = start[node]; edge < start[node + 1]; ++edge) {
    if (atomic_cmpxchg(&depth[edges[edge]], 0, level + 1) == 0) next[edges[edge]] = level + 1;
  }
}
