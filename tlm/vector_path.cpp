#include <hwy/targets.h>

#include <wave64/tlm/vector_path.h>

namespace wave64 {

std::vector<vector_path> get_host_vector_paths() {
  const auto supported = hwy::SupportedTargets();
  std::vector<vector_path> paths;
  if ((supported & HWY_AVX3) != 0) paths.push_back(vector_path::avx512);
  if ((supported & HWY_AVX2) != 0) paths.push_back(vector_path::avx2);
  paths.push_back(vector_path::portable);
  return paths;
}

std::string_view to_string(vector_path path) {
  constexpr std::array<std::string_view, 3> names{"portable", "avx2", "avx512"};
  return names.at(static_cast<std::size_t>(path));
}

}  // namespace wave64
