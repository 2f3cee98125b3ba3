#include <algorithm>

#include <wave64/platform/job/job_buffer.h>
#include <wave64/platform/os/output_files.h>

namespace wave64 {
namespace {

/// Far above any card's memory, and low enough that sizes cannot overflow.
constexpr u64 max_elements = u64{1} << 48;

class buffer_parser {
public:
  buffer_parser(const document& entry, const std::filesystem::path& directory) : entry_(entry), directory_(directory) {}

  job_buffer parse() {
    entry_.check_allowed_keys(
        {"type", "count", "file", "values", "fill", "step", "save", "expect", "tolerance", "print"});
    buffer_.name = entry_.key();
    read_type();
    read_initial();
    if (const auto expect = entry_.find("expect")) buffer_.expected = read_expected(*expect);
    if (const auto tolerance = entry_.find("tolerance")) read_tolerance(*tolerance);
    if (const auto save_entry = entry_.find("save")) {
      buffer_.save_path = read_path(*save_entry, directory_);
      with_error_context(save_entry->get_json_path(), [&] {
        buffer_.save_header =
            format_data_file_header(*buffer_.save_path, get_type(), shape_.value_or(std::vector{buffer_.count}));
        check_writable(*buffer_.save_path);
      });
    }
    if (const auto print = entry_.find("print")) {
      const bool is_boolean = print->type() == document::kind::boolean;
      buffer_.print_count =
          is_boolean ? (print->as_bool() ? buffer_.count : 0) : std::min(print->as_unsigned(), buffer_.count);
    }
    return std::move(buffer_);
  }

private:
  const element_type& get_type() const { return *buffer_.type; }

  void read_type() {
    const document name = entry_.at("type");
    buffer_.type = find_element_type(name.as_string());
    if (buffer_.type == nullptr)
      name.fail("unknown type \"{}\"; the types are {}", name.as_string(), format_element_type_names());
  }

  void read_initial() {
    const auto file = entry_.find("file");
    const auto values = entry_.find("values");
    const bool has_fill = entry_.find("fill") || entry_.find("step");
    if (int{file.has_value()} + int{values.has_value()} + int{has_fill} > 1) {
      entry_.fail(R"(specify only one of "file", "values", and "fill" with "step")");
    }
    if (const auto count = entry_.find("count")) set_or_check_count(*count, count->as_unsigned(0, max_elements));
    if (file) {
      buffer_.initial_contents = read_data_file(*file);
    } else if (values) {
      buffer_.initial_contents = read_values(*values);
    } else if (has_count_) {
      buffer_.initial_contents = read_sequence(entry_);
    } else {
      entry_.fail(R"(its size is unknown; specify "count", "file" or "values")");
    }
  }

  buffer_contents read_expected(const document& expect) {
    if (expect.type() == document::kind::array) return read_values(expect);
    if (expect.type() != document::kind::object) return read_data_file(expect);
    expect.check_allowed_keys({"fill", "step"});
    return read_sequence(expect);
  }

  void read_tolerance(const document& tolerance) {
    if (!buffer_.expected) tolerance.fail(R"(it has no effect without "expect")");
    if (tolerance.as_double() < 0) tolerance.fail("expected a number >= 0, found {}", tolerance.as_double());
    buffer_.tolerance = tolerance.as_double();
  }

  void set_or_check_count(const document& source, u64 count) {
    if (has_count_ && count != buffer_.count)
      source.fail("it has {} elements; expected the buffer's count of {}", count, buffer_.count);
    buffer_.count = count;
    has_count_ = true;
  }

  buffer_contents read_data_file(const document& name) {
    const std::filesystem::path path = read_path(name, directory_);
    data_file file = with_error_context(name.get_json_path(), [&] { return inspect_data_file(path, get_type()); });
    set_or_check_count(name, file.element_count);
    if (file.header) shape_ = file.header->shape;
    return file;
  }

  buffer_contents read_values(const document& values) {
    set_or_check_count(values, values.get_elements().size());
    return get_type().pack_values(values);
  }

  buffer_contents read_sequence(const document& object) const {
    arithmetic_sequence sequence;
    if (const auto fill = object.find("fill")) sequence.first = get_type().parse_value(*fill);
    if (const auto step = object.find("step")) {
      sequence.step = find_element_type(get_type().is_floating_point ? "f64" : "i64")->parse_value(*step);
      const element_value last = sequence.first + sequence.step * (static_cast<element_value>(buffer_.count) - 1);
      if (buffer_.count > 0 && (last < get_type().min || last > get_type().max)) {
        step->fail("the last element would be {}, which is out of range for {}", static_cast<double>(last),
                   get_type().name);
      }
    }
    return sequence;
  }

  const document& entry_;
  const std::filesystem::path& directory_;
  job_buffer buffer_;
  bool has_count_ = false;
  std::optional<std::vector<u64>> shape_;  ///< Of the NumPy file in `expect`, or else of the one in `file`
};

}  // namespace

job_buffer read_buffer(const document& entry, const std::filesystem::path& directory) {
  return buffer_parser(entry, directory).parse();
}

std::filesystem::path read_path(const document& name, const std::filesystem::path& directory) {
  if (name.as_string().empty() || name.as_string().find('\0') != std::string::npos)
    name.fail("expected a file name, found {}", quote_json(name.as_string()));
  return directory / name.as_string();
}

}  // namespace wave64
