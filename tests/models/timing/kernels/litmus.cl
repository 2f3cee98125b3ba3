// Litmus tests. An instance is two work-groups of one work-item each, which run on different compute units. An instance
// that observes the weak outcome writes 3 to its word of `weak`.

#define LOAD(p, scope) __opencl_atomic_load((global atomic_uint*)(p), memory_order_relaxed, scope)
#define STORE(p, v, scope) __opencl_atomic_store((global atomic_uint*)(p), v, memory_order_relaxed, scope)
// The narrowest scope compiles to a plain access that the compiler may not eliminate.
#define PLAIN memory_scope_sub_group
#define AGENT memory_scope_device

#define INSTANCE                                      \
  const uint role = get_group_id(0) % 2;              \
  global uint* x = memory + get_group_id(0) / 2 * 64; \
  global uint* y = x + 32;                            \
  weak += get_group_id(0) / 2;

#define MESSAGE_PASSING(name, release, acquire)              \
  kernel void name(global uint* memory, global uint* weak) { \
    INSTANCE                                                 \
    if (role == 0) {                                         \
      __builtin_amdgcn_s_sleep(60);                          \
      STORE(x, 1, PLAIN);                                    \
      __builtin_amdgcn_fence(__ATOMIC_RELEASE, release);     \
      STORE(y, 1, AGENT);                                    \
    } else {                                                 \
      const uint before = LOAD(x, PLAIN);                    \
      while (LOAD(y, AGENT) == 0) continue;                  \
      __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, acquire);     \
      if (LOAD(x, PLAIN) == 0) *weak = 3 - before;           \
    }                                                        \
  }

#define STORE_BUFFERING(name, scope)                                \
  kernel void name(global uint* memory, global uint* weak) {        \
    INSTANCE                                                        \
    STORE(role ? x : y, 1, AGENT);                                  \
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope);                \
    if (LOAD(role ? y : x, AGENT) == 0) atomic_or(weak, 1 << role); \
  }

#define SPIN_LOCK(name, scope)                               \
  kernel void name(global uint* memory, global uint* weak) { \
    INSTANCE                                                 \
    for (uint n = 0; n < 4; ++n) {                           \
      while (atomic_xchg(y, 1) != 0) continue;               \
      __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope);       \
      const uint count = LOAD(x, PLAIN);                     \
      if (atomic_inc(y + 1) != count) *weak = 3;             \
      STORE(x, count + 1, PLAIN);                            \
      __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope);       \
      atomic_xchg(y, 0);                                     \
    }                                                        \
  }

// A single-thread fence compiles to no instruction.
MESSAGE_PASSING(message_agent, "agent", "agent")
MESSAGE_PASSING(message_system, "", "")
MESSAGE_PASSING(message_no_release, "singlethread", "agent")
MESSAGE_PASSING(message_no_acquire, "agent", "singlethread")
MESSAGE_PASSING(message_work_group, "workgroup", "workgroup")
STORE_BUFFERING(buffering_agent, "agent")
STORE_BUFFERING(buffering_no_fence, "singlethread")
SPIN_LOCK(lock_agent, "agent")
SPIN_LOCK(lock_work_group, "workgroup")

// Reads of one word follow its coherence order, regardless of which caches they use.
kernel void coherence(global uint* memory, global uint* weak) {
  INSTANCE
  uint last = 0;
  for (uint n = 1; n <= 12; ++n) {
    if (role == 0) STORE(x, n, AGENT);
    const uint observed = n % 3 == 0 ? LOAD(x, AGENT) : LOAD(x, PLAIN);
    if (observed < (role == 0 ? n : last)) *weak = 3;
    last = observed;
  }
}
