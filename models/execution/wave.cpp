#include <new>
#include <sys/mman.h>

#include <wave64/models/execution/wave.h>

namespace wave64::isa {

wave_ptr make_wave() {
  void* const pages = mmap(nullptr, sizeof(wave), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return wave_ptr(new (pages) wave);
}

void wave_deleter::operator()(wave* w) const {
  w->~wave();
  munmap(w, sizeof(wave));
}

}  // namespace wave64::isa
