// The handlers of a micro-op that has a `def_use_info`. Included once for each vector path.
#if defined(WAVE64_VECTOR_MICRO_OP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_VECTOR_MICRO_OP_INL_H
#undef WAVE64_VECTOR_MICRO_OP_INL_H
#else
#define WAVE64_VECTOR_MICRO_OP_INL_H
#endif

#include <utility>

#include <wave64/models/execution/interpreter/micro_op_context-inl.h>
#include <wave64/models/execution/interpreter/usual_routes.h>

/// The `path_handlers` of a class that derives from `vector_micro_op`.
#define WAVE64_VECTOR_HANDLERS(name)                                                \
  ::wave64::isa::path_handlers {                                                    \
    {WAVE64_FOR_EACH_PATH(name::run)}, { WAVE64_FOR_EACH_PATH(name::full_def_use) } \
  }

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX2

/// Sentinel for routes that are resolved at run time.
inline constexpr isa::source_routes any_routes{.relayed = {0xff}};

template <isa::source_routes Routes, unsigned N>
HWY_INLINE isa::source get_routed_source(const isa::micro_op& op) {
  const isa::source& from = op.sources[N];
  return {from.offset, Routes.uniform[N], from.high_half, Routes.relayed[N], {from.constant[0], from.constant[1]}};
}

template <class MicroOp, isa::source_routes Routes>
HWY_NOINLINE HWY_FLATTEN const isa::micro_op* run_relayed(isa::wave& w, const isa::micro_op* op, relay_vector a,
                                                          relay_vector b, relay_vector c, relay_vector d,
                                                          relay_vector e, relay_vector f, relay_vector g,
                                                          relay_vector h) {
  constexpr bool empties_relay = MicroOp::def_use.exceeds_relay(relay_dword_count);
  if constexpr (Routes == any_routes) {
    return MicroOp::execute({w, *op, op->sources, {{{a}, {b}, {c}, {d}}, {{e}, {f}, {g}, {h}}}, false, empties_relay});
  } else {
    const std::array sources{get_routed_source<Routes, 0>(*op), get_routed_source<Routes, 1>(*op),
                             get_routed_source<Routes, 2>(*op)};
    return MicroOp::execute({w, *op, sources, {{{a}, {b}, {c}, {d}}, {{e}, {f}, {g}, {h}}}, true, empties_relay});
  }
}

template <class MicroOp, isa::source_routes Routes = any_routes>
const isa::micro_op* start_relay(isa::wave& w, const isa::micro_op* op) {
  return relay::empty().tail_call(run_relayed<MicroOp, Routes>, w, op);
}

/// Delegates the rest of the current micro-op to `MicroOp`. AVX2 has too few registers to preserve the relay for it.
template <class MicroOp>
HWY_INLINE const isa::micro_op* delegate_to(const micro_op_context& context) {
  return (relay_dword_count == 2 ? context.forwarded : relay::empty())
      .tail_call(run_relayed<MicroOp, any_routes>, context.w, &context.op);
}

template <class MicroOp, isa::source_routes Routes>
constexpr isa::routed_handler make_routed_handler() {
  isa::routed_handler result{Routes, nullptr, run_relayed<MicroOp, Routes>};
  if constexpr (Routes.relayed == std::array<u8, 3>{}) result.run = start_relay<MicroOp, Routes>;
  return result;
}

/// Instrumented code would take too long to compile.
template <class MicroOp>
inline constexpr isa::route_list routes_of =
    !MicroOp::is_common || !WAVE64_TAIL_CALLS ? isa::route_list{}
    : relay_dword_count == 1                  ? isa::list_routes_for_one_dword(MicroOp::def_use)
                                              : isa::list_routes_for_two_dwords(MicroOp::def_use);

template <class MicroOp>
inline constexpr auto routed_handlers = []<std::size_t... N>(std::index_sequence<N...>) {
  return std::array<isa::routed_handler, sizeof...(N)>{make_routed_handler<MicroOp, routes_of<MicroOp>.routes[N]>()...};
}(std::make_index_sequence<routes_of<MicroOp>.size>{});

template <class MicroOp>
inline constexpr isa::def_use_info def_use_with_handlers =
    MicroOp::def_use.with_handlers(run_relayed<MicroOp, any_routes>, routed_handlers<MicroOp>);

#else

template <class MicroOp>
HWY_INLINE const isa::micro_op* start_relay(isa::wave& w, const isa::micro_op* op) {
  return MicroOp::execute({w, *op, op->sources, {}});
}

template <class MicroOp>
HWY_INLINE const isa::micro_op* delegate_to(const micro_op_context& context) {
  return MicroOp::run(context.w, &context.op);
}

template <class MicroOp>
inline constexpr isa::def_use_info def_use_with_handlers = MicroOp::def_use;

#endif

/// `MicroOp` has a `def_use`, and an `execute(micro_op_context)` that ends in `dispatch_next`.
template <class MicroOp>
struct vector_micro_op {
  /// Whether to compile a specialised handler for each of the usual routes.
  static constexpr bool is_common = false;

  static HWY_NOINLINE HWY_FLATTEN const isa::micro_op* run(isa::wave& w, const isa::micro_op* op) {
    return start_relay<MicroOp>(w, op);
  }
  static constexpr isa::def_use_info full_def_use = def_use_with_handlers<MicroOp>;

private:
  friend MicroOp;
  vector_micro_op() = default;
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
