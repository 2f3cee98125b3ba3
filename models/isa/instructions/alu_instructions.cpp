// Instantiates the ALU families for the decoder, which needs only the operand types of their functions.
#include <wave64/models/isa/arithmetic/fast_path.h>
#include <wave64/models/isa/instructions/compare.h>
#include <wave64/models/isa/instructions/conversion.h>
#include <wave64/models/isa/instructions/definition_list.h>
#include <wave64/models/isa/instructions/element_sums.h>
#include <wave64/models/isa/instructions/float.h>
#include <wave64/models/isa/instructions/float_function.h>
#include <wave64/models/isa/instructions/integer.h>
#include <wave64/models/isa/instructions/mixed_precision.h>
#include <wave64/models/isa/instructions/narrow_integer.h>
#include <wave64/models/isa/instructions/scalar.h>

namespace wave64::isa {
namespace {

template <class R, class... Parameters>
constexpr operand_types deduce_operand_types(signature<R, Parameters...> /*unused*/) {
  const std::array<operand_type, 5> sources{type_of<Parameters>...};
  return {type_of<typename result_traits<R>::type>,
          result_traits<R>::has_flag ? type_of<bool> : operand_type{},
          {sources[0], sources[1], sources[2]}};
}

template <class Function>
constexpr operand_types operand_types_of = deduce_operand_types(signature_of<Function>{});
template <class Full, class IsSpecial, class Fast>
constexpr operand_types operand_types_of<fast_path<Full, IsSpecial, Fast>> = operand_types_of<Full>;

struct typed_function {
  const operand_types& derived;
  template <class Function>
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr typed_function(Function /*unused*/) : derived(operand_types_of<Function>) {}
};

}  // namespace

void add_alu_instructions(definition_list& list) {
  add_scalar_instructions(scalar_instruction_builder<typed_function, definition_list>{list});
  const vector_instruction_builder<typed_function, definition_list> t{list};
  add_integer_instructions(t);
  add_narrow_integer_instructions(t);
  add_element_sum_instructions(t);
  add_float_instructions(t);
  add_mixed_precision_instructions(t);
  add_float_function_instructions(t);
  add_conversion_instructions(t);
  add_compare_instructions(t);
}

}  // namespace wave64::isa
