// Handlers for scalar arithmetic, logic and comparisons.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/scalar_micro_op.h>
#include <wave64/models/isa/instructions/scalar.h>

namespace wave64::isa {
namespace {

template <class T>
T read_scalar_parameter(const wave& w, const source& from) {
  if constexpr (std::same_as<T, bool>) {
    return w.scc;
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<T>(from.read_qword(w));
  } else {
    return static_cast<T>(from.read_dword(w));
  }
}

template <class Function, class R, class... Parameters>
[[gnu::always_inline]] inline void apply_scalar(wave& w, const micro_op* op) {
  const R result = [&]<std::size_t... N>(std::index_sequence<N...>) {
    return Function{}(read_scalar_parameter<Parameters>(w, op->sources[N])...);
  }(std::index_sequence_for<Parameters...>{});
  if constexpr (std::same_as<R, bool>) {
    w.scc = result;
  } else if constexpr (result_traits<R>::has_flag) {
    w.set_scalar(op->result, result.value);
    w.scc = result.flag;
  } else {
    w.set_scalar(op->result, result);
  }
}

template <class Function, class R, class... Parameters>
constexpr path_handlers make_scalar_handlers(signature<R, Parameters...> /*unused*/) {
  constexpr u8 scalar_count = std::same_as<R, bool> ? 0 : sizeof(typename result_traits<R>::type) / 4;
  return scalar_handlers<apply_scalar<Function, R, Parameters...>, scalar_count>;
}

template <class Combine, bool Saves>
const micro_op* combine_exec(wave& w, const micro_op* op) {
  const lane_mask old = w.exec();
  const lane_mask combined = Combine{}(op->sources[0].read_qword(w), old);
  w.set_scalar(op->result, Saves ? old : combined);
  w.set_exec(combined);
  w.scc = combined != 0;
  return run_next(w, op);
}

template <class Function>
constexpr instruction_handlers scalar_function_handlers{make_scalar_handlers<Function>(signature_of<Function>{})};
template <class Combine, bool Saves>
constexpr instruction_handlers scalar_function_handlers<exec_update<Combine, Saves>>{
    make_path_handlers(combine_exec<Combine, Saves>)};

struct per_wave {
  const instruction_handlers& derived;
  template <class Function>
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr per_wave(Function /*unused*/) : derived(scalar_function_handlers<Function>) {}
};

/// M0 is added to the source or destination register index. Beyond the SGPRs, a read returns s0 and a write is dropped.
template <class T, bool ToIndexed>
const micro_op* move_relative(wave& w, const micro_op* op) {
  const u64 indexed = u64{ToIndexed ? op->result : op->sources[0].offset} + w.m0();
  const bool in_range = indexed + sizeof(T) / 4 <= scalar_id::flat_scratch(op->origin->decoded.machine);
  if (!ToIndexed) {
    w.set_scalar(op->result, w.scalar<T>(in_range ? static_cast<slot>(indexed) : 0));
  } else if (in_range) {
    w.set_scalar(static_cast<slot>(indexed), read_scalar_parameter<T>(w, op->sources[0]));
  }
  return run_next(w, op);
}

template <bool ToIndexed>
void lower_scalar_relative_move(micro_op_builder& builder) {
  const bool is_wide = builder.get_definition().result.dwords() == 2;
  builder.add(is_wide ? move_relative<u64, ToIndexed> : move_relative<u32, ToIndexed>, builder.get_result_slot(),
              {builder.read_source(0)});
}

}  // namespace

void add_scalar_handlers(handler_table& table) {
  add_scalar_instructions(scalar_instruction_builder<per_wave, handler_table>{table});
  table.bind(operation_kind::move_scalar_from_indexed, lower_scalar_relative_move<false>);
  table.bind(operation_kind::move_scalar_to_indexed, lower_scalar_relative_move<true>);
}

}  // namespace wave64::isa
