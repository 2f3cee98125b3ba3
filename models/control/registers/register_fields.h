// The fields and enumerated values that registers.def declares, for the generated documents.
#pragma once

#include <vector>

#include <wave64/models/control/registers/register_map.h>

namespace wave64 {

struct declared_value {
  std::string_view name;
  u32 value;
  std::string_view description;
};

struct declared_field {
  std::string_view name;
  unsigned shift;
  unsigned bits;
  std::string_view description;
  std::vector<declared_value> values{};
};

inline std::vector<declared_field> get_fields(const register_info& info) {
  std::vector<declared_field> fields;
  bool is_selected = false;
#define WAVE64_FIELD(reg, field, shift, bits, description) \
  is_selected = info.name == #reg;                         \
  if (is_selected) fields.push_back({#field, shift, bits, description});
#define WAVE64_VALUE(group, name, value, description) \
  if (is_selected) fields.back().values.push_back({#name, value, description});
#include <wave64/models/control/registers.def>
  return fields;
}

}  // namespace wave64
