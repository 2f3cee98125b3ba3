// The names of the two units.
#pragma once

#include <array>
#include <string>

#include <wave64/models/memory/atomic_unit.h>

namespace wave64::cosim {

inline constexpr std::array all_unit_kinds{atomic_unit_kind::lds, atomic_unit_kind::l2};

/// The request port of the L2 unit.
enum class bus_protocol : u8 { native, axi5 };

inline std::string name_of(atomic_unit_kind kind) { return kind == atomic_unit_kind::lds ? "lds" : "l2"; }
inline std::string get_top_module(atomic_unit_kind kind) { return "wave64_" + name_of(kind) + "_atomic_unit"; }

}  // namespace wave64::cosim
