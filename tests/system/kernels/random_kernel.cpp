#include <array>

#include <fmt/core.h>

#include <wave64/tests/system/kernels/random_expressions.h>
#include <wave64/tests/system/kernels/random_kernel.h>

namespace wave64::test {
namespace {

class kernel_generator {
public:
  kernel_generator(u64 seed, bool has_half) : seed_(seed), generator_(seed, has_half) {}

  std::string generate(std::size_t index) {
    using namespace random_layout;
    const std::vector<value_source> callable =
        generator_.chance_one_in(2) ? std::vector{emit_function()} : std::vector<value_source>{};
    emit_line(fmt::format("kernel void k{}(global const ulong* in, global ulong* out) {{", seed_));
    emit_line(fmt::format("const uint local_item = local_id, item = group_id * {} + local_item;", workgroup_size));
    emit_line(
        fmt::format("global ulong* results = out + {} + item * {};", index * output_slot_count, results_per_item));
    emit_line(
        fmt::format("global ulong* counters = out + {};", index * output_slot_count + item_count * results_per_item));
    begin_scope(results_per_item - 2);
    generator_.lookups.insert(generator_.lookups.end(), callable.begin(), callable.end());
    declare_arrays();
    in_kernel_ = true;
    for (unsigned n = 5 + generator_.random_below(5); n > 0; --n) {
      if (has_lds_ && generator_.chance_one_in(5)) emit_lds_exchange();
      emit_statement(2, false);
    }
    for (unsigned n = 0; n < assignable_.size(); ++n)
      emit_line(fmt::format("results[{}] = {};", n,
                            expression_generator::generate_digest(assignable_[n].text, assignable_[n].type)));
    emit_line(fmt::format("results[{}] = sum;", assignable_.size()));
    if (has_lds_) {
      emit_line(
          fmt::format("barrier(); if (local_item < {0}) counters[{0} + group_id * {0} + local_item] = "
                      "group_counters[local_item];",
                      counter_count));
    }
    emit_line("}");
    return std::move(text_);
  }

private:
  void emit_line(const std::string& text) { (text_ += text) += '\n'; }
  void emit_pattern(const std::string& pattern, value_type type = {}, unsigned depth = 2) {
    emit_line(generator_.expand(pattern, type, depth));
  }

  /// Requires `item` to be in scope, and declares `sum` and `count` variables.
  void begin_scope(unsigned count) {
    assignable_.clear();
    emit_line("ulong sum = 0;");
    for (unsigned n = 0; n < count; ++n) {
      const value_type type = generator_.generate_type();
      // Random bits mostly give floats with extreme exponents.
      const char* const pattern = type.is_float() && !generator_.chance_one_in(3)
                                      ? "$T v{} = ($T)(((global const char*)in)[item + {}]) / ($T)8 + $k;"
                                      : "$T v{} = ((global const $T*)in)[item + {}];";
      emit_pattern(fmt::format(fmt::runtime(pattern), n, generator_.random_below(64)), type);
      assignable_.push_back({fmt::format("v{}", n), type});
    }
    generator_.variables = assignable_;
    generator_.variables.push_back({"item", {}});
    const value_type loaded = generator_.generate_type();
    generator_.lookups = {{fmt::format("((global const {}*)in)[$i % 256]", loaded.get_name()), loaded}};
  }

  value_source emit_function() {
    const value_type result = generator_.generate_type();
    const value_type argument = generator_.generate_type();
    emit_line(fmt::format("static __attribute__((noinline)) {} f{}(global const ulong* in, uint item, {} argument) {{",
                          result.get_name(), seed_, argument.get_name()));
    begin_scope(2);
    generator_.variables.push_back({"argument", argument});
    emit_statement(1, false);
    emit_pattern("if (sum & 2) return $x;", result, 1);
    emit_pattern("return $x;", result);
    emit_line("}");
    return {fmt::format("f{}(in, $i % {}, $x)", seed_, random_layout::item_count), result, argument};
  }

  void declare_arrays() {
    if (generator_.chance_one_in(2)) {
      const value_type type = generator_.generate_type();
      const unsigned size = generator_.choose(std::array{3U, 8U, 21U});
      emit_pattern(fmt::format("$T private_array[{0}]; for (uint n = 0; n < {0}; ++n) private_array[n] = ((global "
                               "const $T*)in)[item + n];",
                               size),
                   type);
      private_element_ = {fmt::format("private_array[$i % {}]", size), type};
      generator_.lookups.push_back(private_element_);
    }
    has_lds_ = generator_.chance_one_in(2);
    if (!has_lds_) return;
    shared_type_ = private_element_.text.empty() ? generator_.generate_type() : private_element_.type;
    emit_line(fmt::format("local {} shared[{}];", shared_type_.get_name(), random_layout::workgroup_size));
    emit_line(
        fmt::format("local ulong group_counters[{0}]; if (local_item < {0}) group_counters[local_item] = in[item];",
                    random_layout::counter_count));
    emit_lds_exchange();
    generator_.lookups.push_back({fmt::format("shared[$i % {}]", random_layout::workgroup_size), shared_type_});
    if (private_element_.text.empty()) return;
    emit_pattern(
        "const $T* flat = item % 3 == 0 ? (const $T*)private_array : item % 3 == 1 ? (const $T*)shared : (const "
        "$T*)in;",
        shared_type_);
    generator_.lookups.push_back({"flat[$i % 3]", shared_type_});
  }

  /// No other statement writes `shared`.
  void emit_lds_exchange() {
    emit_pattern("{ $T next = $x; barrier(); shared[local_item] = next; barrier(); }", shared_type_, 1);
  }

  void emit_block(const std::string& head, unsigned depth, bool in_loop, std::string_view tail = "}") {
    emit_pattern(head, {}, 1);
    for (unsigned n = 1 + generator_.random_below(2); n > 0; --n) emit_statement(depth - 1, in_loop);
    emit_line(std::string(tail));
  }

  void emit_control_flow(unsigned depth, bool in_loop) {
    switch (generator_.random_below(5)) {
    case 0: return emit_block("if ($c) {", depth, in_loop);
    case 1: emit_block("if ($c) {", depth, in_loop); return emit_block("else {", depth, in_loop);
    case 2:
      emit_block("switch ($i % 4) { case 0: {", depth, in_loop);
      return emit_block("case 1: {", depth, in_loop, "} break; case 3: sum += 5; }");
    default:
      const std::string counter = fmt::format("n{}", depth);
      emit_pattern(fmt::format("{{ uint {} = $i % 6;", counter), {}, 1);
      generator_.variables.push_back({counter, {}});
      emit_block(fmt::format("while ({}-- != 0) {{", counter), depth, true, "} }");
      generator_.variables.pop_back();
    }
  }

  /// Each counter gets one commutative operation at one width, whose result is unused. An atomic whose result is used
  /// operates on a slot that only its work-item accesses.
  void emit_atomic() {
    constexpr std::array operations{"add", "sub", "and", "or", "xor", "min", "max", "max"};
    const unsigned operation = generator_.random_below(operations.size());
    const bool is_64_bit = generator_.chance_one_in(2);
    const value_type type{
        operation % 2 == 0 ? value_type::family::signed_integer : value_type::family::unsigned_integer,
        is_64_bit ? 64U : 32U};
    const std::string call = fmt::format("__atomic_fetch_{}", operations.at(operation));
    if (generator_.chance_one_in(3)) {
      return emit_pattern(fmt::format("sum += {}((global $T*)&results[{}], $x, __ATOMIC_RELAXED);", call,
                                      random_layout::results_per_item - 1),
                          type, 1);
    }
    const char* const cells =
        has_lds_ && generator_.chance_one_in(2) ? "(local $T*)&group_counters" : "(global $T*)&counters";
    emit_pattern(
        fmt::format("{}({}[{} + $i % 2], $x, __ATOMIC_RELAXED);", call, cells, 4 * operation + (is_64_bit ? 2 : 0)),
        type, 1);
  }

  void emit_assignment(const value_source& to) {
    // LLVM cannot compile this for some vectors of three.
    if (to.type.lane_count % 2 == 0 && generator_.chance_one_in(4))
      return emit_pattern(fmt::format("{}[$i % {}] = $x;", to.text, to.type.lane_count), to.type.with_lanes(1), 1);
    // Most assignments read the old value, so that earlier statements are not dead code.
    emit_pattern(to.text + (generator_.chance_one_in(4) ? " = $x;"
                            : to.type.is_float()        ? " += $x;"
                                                        : " ^= $x;"),
                 to.type);
  }

  void emit_statement(unsigned depth, bool in_loop) {
    if (depth > 0 && generator_.chance_one_in(4)) return emit_control_flow(depth, in_loop);
    if (in_loop && generator_.chance_one_in(5))
      return emit_pattern(generator_.chance_one_in(2) ? "if ($c) break;" : "if ($c) continue;", {}, 1);
    if (in_kernel_ && generator_.chance_one_in(8)) return emit_atomic();
    if (!private_element_.text.empty() && generator_.chance_one_in(5)) return emit_assignment(private_element_);
    if (!generator_.chance_one_in(3)) return emit_assignment(generator_.choose(assignable_));
    const value_type type = generator_.generate_type();
    emit_pattern(fmt::format("{{ $T observed = $x; sum += (sum << 2) + {}; }}",
                             expression_generator::generate_digest("observed", type)),
                 type, 3);
  }

  u64 seed_;
  expression_generator generator_;
  std::string text_;
  std::vector<value_source> assignable_;
  value_source private_element_;
  value_type shared_type_;
  bool has_lds_ = false;
  bool in_kernel_ = false;
};

}  // namespace

std::string generate_random_kernel(u64 seed, std::size_t index, bool has_half) {
  return kernel_generator(seed, has_half).generate(index);
}

}  // namespace wave64::test
