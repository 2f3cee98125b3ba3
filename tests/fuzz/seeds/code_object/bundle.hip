template <class T>
__attribute__((global)) void add(T* out, T n) {
  while (n-- > 0) out[n] += n;
}
template __attribute__((global)) void add(int*, int);
