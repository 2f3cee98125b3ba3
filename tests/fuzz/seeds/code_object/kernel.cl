constant int table[] = {1, 2, 3};
constant int* constant row = table;
kernel void k(global int* out, local int* shared, int n) {
  shared[n] = row[n];
  out[__builtin_amdgcn_workitem_id_x()] = shared[0];
}
