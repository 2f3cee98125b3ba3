#include <algorithm>
#include <sstream>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/text.h>
#include <wave64/rtl_cosim/operation_set.h>

namespace wave64::cosim {
namespace {

operation_set find_operations(const std::string& name) {
  if (name == "integer") return integer_operations;
  if (name == "float") return float_operations;
  for (const unsigned index : lanes_of(all_operations)) {
    const auto op = static_cast<atomic_op>(index);
    if (isa::to_string(op) == name) return to_operation_set(op);
  }
  throw input_error("there is no operation \"{}\"; expected integer, float, {}", name,
                    format_operations(all_operations));
}

}  // namespace

operation_set parse_operations(std::string_view list, operation_set available) {
  std::string text = to_lower_case(list);
  std::ranges::replace(text, ',', ' ');
  std::istringstream names(text);
  operation_set operations = 0;
  for (std::string name; names >> name;) {
    const operation_set members = find_operations(name) & available;
    if (members == 0) throw input_error("the bus cannot encode {}; it has {}", name, format_operations(available));
    operations |= members;
  }
  if (operations == 0) throw input_error("the list is empty; expected at least one operation");
  return operations;
}

std::string format_operations(operation_set operations) {
  return format_list(lanes_of(operations),
                     [](unsigned index) { return isa::to_string(static_cast<atomic_op>(index)); });
}

}  // namespace wave64::cosim
