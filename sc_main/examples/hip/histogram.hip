// An ordinary HIP program, with no dependency on wave64: it counts the letters of a sentence.
#include <cstdio>
#include <cstring>
#include <hip/hip_runtime.h>

__global__ void count_letters(const char* text, unsigned* counts) {
  const char letter = text[threadIdx.x];
  if (letter >= 'a' && letter <= 'z') atomicAdd(&counts[letter - 'a'], 1);
}

int main() {
  const char sentence[] = "the quick brown fox jumps over the lazy dog";
  char* text = nullptr;
  unsigned* counts = nullptr;
  if (hipHostMalloc(&text, sizeof sentence) != hipSuccess) return 1;
  if (hipHostMalloc(&counts, 26 * sizeof *counts) != hipSuccess) return 1;
  std::strcpy(text, sentence);
  std::memset(counts, 0, 26 * sizeof *counts);

  count_letters<<<1, sizeof sentence>>>(text, counts);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  for (int i = 0; i < 26; ++i) std::printf("%c%u%c", 'a' + i, counts[i], i < 25 ? ' ' : '\n');
}
