#include <algorithm>
#include <cmath>

#include <wave64/platform/job/buffer_contents.h>

namespace wave64 {

bool is_all_zeros(const buffer_contents& source) {
  const auto* const sequence = std::get_if<arithmetic_sequence>(&source);
  return sequence != nullptr && sequence->first == 0 && !std::signbit(sequence->first) && sequence->step == 0;
}

contents_reader::contents_reader(const buffer_contents& source, const element_type& type)
    : source_(source), type_(type) {
  if (const auto* file = std::get_if<data_file>(&source)) file_.emplace(*file, type);
}

void contents_reader::read(std::span<std::byte> bytes) {
  if (file_) {
    file_->read(bytes);
  } else if (const auto* values = std::get_if<std::vector<std::byte>>(&source_)) {
    std::ranges::copy(std::span(*values).subspan(position_, bytes.size()), bytes.begin());
  } else if (is_all_zeros(source_)) {
    std::ranges::fill(bytes, std::byte{0});
  } else {
    const auto [first, step] = std::get<arithmetic_sequence>(source_);
    for (u64 offset = 0, index = position_ / type_.size; offset < bytes.size(); offset += type_.size, ++index) {
      type_.store(step == 0 ? first : first + static_cast<element_value>(index) * step, &bytes[offset]);
    }
  }
  position_ += bytes.size();
}

}  // namespace wave64
