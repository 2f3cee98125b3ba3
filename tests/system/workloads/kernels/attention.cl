// A softmax-weighted mean of all values for each query, with a running maximum: dot products and exponentials.
kernel void attend(global const float8 *queries, global const float8 *keys, global const float4 *values,
                   global float4 *out, int count) {
  float8 query = queries[get_global_id(0)];
  float max_score = -INFINITY, total = 0;
  float4 sum = 0;
  for (int n = 0; n < count; ++n) {
    float score = dot(query.lo, keys[n].lo) + dot(query.hi, keys[n].hi), new_max = fmax(max_score, score);
    float rescale = exp(max_score - new_max), weight = exp(score - new_max);
    sum = sum * rescale + weight * values[n];
    total = total * rescale + weight;
    max_score = new_max;
  }
  out[get_global_id(0)] = sum / total;
}
