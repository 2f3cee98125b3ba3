// The GPU holds DMI pointers into the program's memory, which must be invalidated before its mappings change.
#include <errno.h>
#include <stdarg.h>
#include <sys/mman.h>

#include <wave64/platform/kfd/preload/preload.h>

struct memory_call {
  enum { call_mmap, call_munmap, call_mprotect, call_mremap } call;
  void* address;
  size_t bytes;
  int protection;
  int flags;
  int descriptor;
  off_t offset;
  size_t new_bytes;
  void* new_address;

  long result;
  int error;
};

static void execute_call(void* context) {
  struct memory_call* const c = context;
  switch (c->call) {
  case call_mmap:
    c->result = (long)NEXT(mmap)(c->address, c->bytes, c->protection, c->flags, c->descriptor, c->offset);
    break;
  case call_munmap: c->result = NEXT(munmap)(c->address, c->bytes); break;
  case call_mprotect: c->result = NEXT(mprotect)(c->address, c->bytes, c->protection); break;
  case call_mremap: c->result = (long)NEXT(mremap)(c->address, c->bytes, c->new_bytes, c->flags, c->new_address); break;
  }
  c->error = errno;
}

static long dispatch_call(struct memory_call c) {
  const struct wave64_simulator* const simulator = get_running_simulator();
  if (simulator && (c.call != call_mmap || (c.flags & MAP_FIXED))) {
    simulator->change_memory(c.address, c.bytes, execute_call, &c);
  } else {
    execute_call(&c);
  }
  if (c.result == -1) errno = c.error;
  return c.result;
}

/// The device file holds no data: see shared_file.h. With an old size of 0, mremap duplicates a shared mapping.
static void* map_device_file(const struct wave64_simulator* simulator, void* address, size_t bytes, int protection,
                             int flags, off_t offset) {
  void* const source = simulator->find_shared_memory((size_t)offset, bytes);
  if (!source && protection != PROT_NONE) {
    errno = EINVAL;
    return MAP_FAILED;
  }
  const int placement = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);
  void* const target = mmap(address, bytes, PROT_NONE, placement | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (!source || target == MAP_FAILED) return target;
  const bool is_mapped = NEXT(mremap)(source, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, target) == target &&
                         NEXT(mprotect)(target, bytes, protection) == 0;
  if (is_mapped) return target;
  NEXT(munmap)(target, bytes);
  return MAP_FAILED;
}

INTERPOSED void* mmap(void* address, size_t bytes, int protection, int flags, int descriptor, off_t offset) {
  const struct wave64_simulator* const simulator = flags & MAP_ANONYMOUS ? NULL : get_running_simulator();
  if (simulator && simulator->owns_descriptor(descriptor)) {
    return map_device_file(simulator, address, bytes, protection, flags, offset);
  }
  return (void*)dispatch_call((struct memory_call){call_mmap, address, bytes, .protection = protection, .flags = flags,
                                                   .descriptor = descriptor, .offset = offset});
}

INTERPOSED __typeof__(mmap) mmap64 __attribute__((alias("mmap"), nothrow, leaf));

INTERPOSED int munmap(void* address, size_t bytes) {
  return (int)dispatch_call((struct memory_call){.call = call_munmap, .address = address, .bytes = bytes});
}

INTERPOSED int mprotect(void* address, size_t bytes, int protection) {
  return (int)dispatch_call((struct memory_call){call_mprotect, address, bytes, .protection = protection});
}

INTERPOSED void* mremap(void* address, size_t bytes, size_t new_bytes, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  void* const new_address = flags & MREMAP_FIXED ? va_arg(arguments, void*) : NULL;
  va_end(arguments);
  return (void*)dispatch_call((struct memory_call){call_mremap, address, bytes, .flags = flags, .new_bytes = new_bytes,
                                                   .new_address = new_address});
}
