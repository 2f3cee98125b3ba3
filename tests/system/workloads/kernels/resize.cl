// Bilinear scaling of an image with four channels: conversions from bytes, and loads that lanes share.
kernel void enlarge(global const uchar4 *in, global float4 *out, int n, float scale) {
  float2 position = (float2)(get_global_id(0), get_global_id(1)) * scale, frac = position - floor(position);
  int2 first = convert_int2(position), last = min(first + 1, n - 1);
  float4 top = mix(convert_float4(in[first.y * n + first.x]), convert_float4(in[first.y * n + last.x]), frac.x);
  float4 bottom = mix(convert_float4(in[last.y * n + first.x]), convert_float4(in[last.y * n + last.x]), frac.x);
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = mix(top, bottom, frac.y) / 255;
}
