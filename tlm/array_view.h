// The subset of std::span that the public headers need, for users of C++17. The two types convert to each other.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#if __cplusplus >= 202002L
#include <span>
#endif

namespace wave64 {

template <class T>
class array_view {
  template <class Container>
  using element_of = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>;

public:
  using value_type = std::remove_cv_t<T>;
  using iterator = T*;
  using const_iterator = const T*;

  constexpr array_view() = default;
  constexpr array_view(T* data, std::size_t size) : data_(data), size_(size) {}
  /// Array pointers convert only by adding const, so a container of a derived type is rejected.
  template <class Container, class = std::enable_if_t<std::is_convertible_v<element_of<Container> (*)[], T (*)[]> &&
                                                      !std::is_same_v<std::decay_t<Container>, array_view>>>
  constexpr array_view(
      Container&& container)  // NOLINT(google-explicit-constructor,bugprone-forwarding-reference-overload)
      : data_(std::data(container)), size_(std::size(container)) {}

  constexpr T* data() const { return data_; }
  constexpr std::size_t size() const { return size_; }
  constexpr std::size_t size_bytes() const { return size_ * sizeof(T); }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T* begin() const { return data_; }
  constexpr T* end() const { return data_ + size_; }
  constexpr T& operator[](std::size_t index) const { return data_[index]; }
  constexpr T& front() const { return data_[0]; }
  constexpr T& back() const { return data_[size_ - 1]; }

  constexpr array_view first(std::size_t count) const { return {data_, count}; }
  constexpr array_view last(std::size_t count) const { return {end() - count, count}; }
  constexpr array_view subspan(std::size_t offset) const { return {data_ + offset, size_ - offset}; }
  constexpr array_view subspan(std::size_t offset, std::size_t count) const { return {data_ + offset, count}; }

private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace wave64

#if __cplusplus >= 202002L
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<wave64::array_view<T>> = true;
#endif
