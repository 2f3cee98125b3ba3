// The handlers of a micro-op that accesses no vector register.
#pragma once

#include <wave64/models/execution/ir/micro_op.h>

namespace wave64::isa {

template <auto Apply>
const micro_op* run_scalar(wave& w, const micro_op* op) {
  Apply(w, op);
  return run_next(w, op);
}

#if defined(__x86_64__)
// For use between two vector micro-ops: preserves the relay.
template <auto Apply, class V>
[[gnu::target("avx2,fma")]] const micro_op* run_scalar_on_avx2(wave& w, const micro_op* op, V a, V b, V c, V d, V e,
                                                               V f, V g, V h) {
  Apply(w, op);
  return op[1].run_relayed.on_avx2(w, op + 1, a, b, c, d, e, f, g, h);
}
template <auto Apply, class V>
[[gnu::target("avx512f,fma")]] const micro_op* run_scalar_on_avx512(wave& w, const micro_op* op, V a, V b, V c, V d,
                                                                    V e, V f, V g, V h) {
  Apply(w, op);
  return op[1].run_relayed.on_avx512(w, op + 1, a, b, c, d, e, f, g, h);
}
template <auto Apply>
inline constexpr std::array<relay_handler, 3> scalar_relays{relay_handler{}, &run_scalar_on_avx2<Apply, avx2_vector>,
                                                            &run_scalar_on_avx512<Apply, avx512_vector>};
#else
template <auto Apply>
inline constexpr std::array<relay_handler, 3> scalar_relays{};
#endif

template <auto Apply, u8 Scalars, bool NarrowsExec, std::size_t Path>
inline constexpr def_use_info scalar_def_use{.result_scalar_count = Scalars,
                                             .is_scalar = true,
                                             .narrows_exec = NarrowsExec,
                                             .relayed = scalar_relays<Apply>[Path]};

/// `Apply(wave&, const micro_op*)` writes `Scalars` dwords to the micro-op's result slot.
template <auto Apply, u8 Scalars, bool NarrowsExec = false>
inline constexpr path_handlers scalar_handlers{
    make_path_handlers(run_scalar<Apply>).by_path,
    {&scalar_def_use<Apply, Scalars, NarrowsExec, 0>, &scalar_def_use<Apply, Scalars, NarrowsExec, 1>,
     &scalar_def_use<Apply, Scalars, NarrowsExec, 2>}};

}  // namespace wave64::isa
