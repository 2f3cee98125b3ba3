// Property tests on RapidCheck. Its header is slow to compile, so only property.cpp includes it.
#pragma once

#include <any>
#include <functional>
#include <vector>

#include <gtest/gtest.h>

#include <wave64/tlm/lane_types.h>

namespace wave64::test {
namespace detail {

using any_generator = std::function<std::any()>;

std::vector<std::any> draw_any_sequence(unsigned max_length, const any_generator& generate);
void check_any_property(unsigned case_count, const any_generator& generate,
                        const std::function<std::string(const std::any&)>& format,
                        const std::function<void(const std::any&)>& check);

}  // namespace detail

// A generator is a function that builds a test case from the draw functions, and has no other input or side effect.

/// Uniformly distributed. Shrinks toward 0.
u64 draw_below(u64 bound);
u64 draw_bits();

/// Shrinks toward false.
inline bool draw_one_in(unsigned n) { return draw_below(n) == n - 1; }

/// Shrinks toward the first choice.
template <class T>
T draw_choice(std::initializer_list<T> choices) {
  return choices.begin()[draw_below(choices.size())];
}

/// Has 0 to `max_length` elements. Shrinks by removing elements, and then by shrinking each.
template <class T>
std::vector<T> draw_sequence(unsigned max_length, T (*generate)()) {
  std::vector<T> sequence;
  for (const std::any& element : detail::draw_any_sequence(max_length, generate))
    sequence.push_back(std::any_cast<T>(element));
  return sequence;
}

/// Calls `check` with `case_count` generated cases. If one of its GoogleTest assertions fails, reports the smallest
/// failing case, so the result of `check` must not depend on earlier calls. It may wait in a SystemC thread.
/// RC_PARAMS sets the seed, and its max_success is a percentage of `case_count`.
template <class Case, class Check>
void check_property(unsigned case_count, Case (*generate)(), const Check& check) {
  detail::check_any_property(
      case_count, generate,
      [](const std::any& value) { return testing::PrintToString(std::any_cast<const Case&>(value)); },
      [&](const std::any& value) { check(std::any_cast<const Case&>(value)); });
}

}  // namespace wave64::test
