// Writes a job's directory, with seeded inputs.
#pragma once

#include <algorithm>
#include <random>

#include <wave64/platform/job/element_type.h>
#include <wave64/platform/os/output_files.h>

namespace wave64::test {

template <class T>
std::string get_type_name() {
  return fmt::format("{}{}", std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u', 8 * sizeof(T));
}

/// A typed argument.
template <class T>
std::string make_value_argument(T number) {
  return fmt::format(R"({{"{}": {}}})", get_type_name<T>(), number);
}

class job_writer {
public:
  explicit job_writer(std::filesystem::path directory) : directory_(std::move(directory)) {}

  template <class T, class Distribution>
  std::vector<T> generate_values(std::size_t count, Distribution distribution) {
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return static_cast<T>(distribution(random_)); });
    return values;
  }
  template <class T = float>
  std::vector<T> generate_floats(std::size_t count, double low = 0, double high = 1) {
    return generate_values<T>(count, std::uniform_real_distribution(low, high));
  }
  template <class T>
  std::vector<T> generate_integers(std::size_t count, u64 low = 0, u64 high = std::numeric_limits<T>::max()) {
    return generate_values<T>(count, std::uniform_int_distribution(low, high));
  }

  // These three functions return the buffer's JSON kernel argument.
  template <class T>
  std::string add_input(const std::string& name, const std::vector<T>& values) {
    output_files files;
    files.add(directory_ / (name + ".bin"), std::as_bytes(std::span(values)));
    files.commit();
    return add_buffer<T>(name, values.size(), fmt::format(R"(, "file": "{}.bin")", name));
  }
  template <class T>
  std::string add_zeroed(const std::string& name, std::size_t count) {
    return add_buffer<T>(name, count, "");
  }
  /// Creates a zero-filled placeholder for the expected contents.
  std::string mark_output(const std::string& argument, double tolerance = 0) {
    buffer& found = *std::ranges::find(buffers_, argument.substr(1, argument.size() - 2), &buffer::name);
    found.keys += fmt::format(R"(, "save": "{0}.out", "expect": "{0}.ref")", found.name);
    if (tolerance > 0) found.keys += fmt::format(R"(, "tolerance": {})", tolerance);
    write_file(directory_ / (found.name + ".ref"), "");
    std::filesystem::resize_file(directory_ / (found.name + ".ref"), found.bytes);
    return argument;
  }

  void add_dispatch(std::string_view kernel, const std::vector<u32>& grid, const std::vector<u32>& workgroup,
                    const std::vector<std::string>& arguments) {
    const auto format_size = [](u32 size) { return std::to_string(size); };
    dispatches_.push_back(fmt::format(R"({{"kernel": "{}", "grid": [{}], "workgroup": [{}], "args": [{}]}})", kernel,
                                      format_list(grid, format_size), format_list(workgroup, format_size),
                                      format_list(arguments, std::identity{})));
  }

  std::filesystem::path write(std::string_view code) const {
    const auto format_buffer = [](const buffer& item) {
      return fmt::format("\n  \"{}\": {{{}}}", item.name, item.keys);
    };
    write_file(directory_ / "job.json",
               fmt::format("{{\"code\": \"{}\",\n \"buffers\": {{{}}},\n \"dispatches\": [{}]}}\n", code,
                           format_list(buffers_, format_buffer),
                           format_list(dispatches_, [](const auto& item) { return "\n  " + item; })));
    return directory_ / "job.json";
  }

private:
  struct buffer {
    std::string name;
    std::size_t bytes;
    std::string keys;
  };

  template <class T>
  std::string add_buffer(const std::string& name, std::size_t count, std::string_view extra_keys) {
    buffers_.push_back({name, count * sizeof(T),
                        fmt::format(R"("type": "{}", "count": {}{})", get_type_name<T>(), count, extra_keys)});
    return quote_json(name);
  }

  std::filesystem::path directory_;
  std::mt19937_64 random_{64};
  std::vector<buffer> buffers_;
  std::vector<std::string> dispatches_;
};

}  // namespace wave64::test
