#include <wave64/platform/os/files.h>
#include <wave64/tests/system/workloads/generators.h>
#include <wave64/tests/system/workloads/pocl_reference.h>

namespace wave64::test {
namespace {

std::vector<std::string> get_generator_names(const generator_map& generators) {
  std::vector<std::string> names;
  for (const auto& [name, generator] : generators) names.push_back(name);
  return names;
}

auto find_generator(const std::string& name) {
  for (const generator_map* generators : {&get_tuned_generators(), &get_untuned_generators()}) {
    if (generators->contains(name)) return generators->at(name);
  }
  throw input_error("the workload name is \"{}\"; expected one of {}, {}", name,
                    format_list(get_workload_names(), std::identity{}),
                    format_list(get_untuned_workload_names(), std::identity{}));
}

}  // namespace

std::vector<std::string> get_workload_names() { return get_generator_names(get_tuned_generators()); }
std::vector<std::string> get_untuned_workload_names() { return get_generator_names(get_untuned_generators()); }

std::filesystem::path write_workload(const std::string& name, workload_size size,
                                     const std::filesystem::path& directory) {
  const auto generator = find_generator(name);
  const std::string code = name + ".cl";
  std::filesystem::create_directories(directory);
  write_file(directory / code, read_file(std::filesystem::path(WAVE64_KERNELS) / code));
  job_writer writer(directory);
  generator(writer, size);
  std::filesystem::path path = writer.write(code);
  pocl_reference reference(path);
  reference.run();
  reference.write_expected();
  return path;
}

}  // namespace wave64::test
