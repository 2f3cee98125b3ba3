// Helpers shared by the HIP test programs.
#pragma once

#include <hip/hip_runtime.h>
#include <vector>

#include "check.h"

#define HIP(call) CHECK((call) == hipSuccess)

template <class T>
class device_array {
public:
  explicit device_array(size_t count) : count_(count) {
    HIP(hipMalloc(&data_, size_bytes()));
    HIP(hipMemset(data_, 0, size_bytes()));
  }
  explicit device_array(const std::vector<T>& values) : count_(values.size()) {
    HIP(hipMalloc(&data_, size_bytes()));
    HIP(hipMemcpy(data_, values.data(), size_bytes(), hipMemcpyHostToDevice));
  }
  device_array(const device_array&) = delete;
  ~device_array() { HIP(hipFree(data_)); }

  T* data() const { return data_; }
  size_t size_bytes() const { return count_ * sizeof(T); }
  std::vector<T> copy_to_host() const {
    std::vector<T> host_values(count_);
    HIP(hipMemcpy(host_values.data(), data_, size_bytes(), hipMemcpyDeviceToHost));
    return host_values;
  }

private:
  size_t count_;
  T* data_ = nullptr;
};

/// Deterministic pseudo-random values.
inline std::vector<unsigned> generate_random_values(size_t count) {
  std::vector<unsigned> values(count);
  unsigned state = 64;
  for (unsigned& value : values) value = (state = state * 1664525 + 1013904223) >> 4;
  return values;
}

inline void synchronize_device() {
  HIP(hipGetLastError());
  HIP(hipDeviceSynchronize());
}
