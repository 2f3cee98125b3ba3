// The decoded code of each address space. All compute units share it, so that each instruction is decoded once.
#pragma once

#include <memory>
#include <vector>

#include <wave64/models/execution/code_cache.h>

namespace wave64 {

/// `Code` is `isa::code_cache` in loosely timed mode, and `timed_code` in approximately timed mode.
template <class Code>
class code_registry {
public:
  /// The result outlives `invalidate`, so that a running wave can finish its time slice. Execution modifies `Code`, so
  /// each host thread has a separate instance.
  std::shared_ptr<Code> get_code(address_space_id space, const isa::code_cache_options& options,
                                 std::size_t thread_index = 0) {
    for (entry& cached : entries_) {
      if (cached.space != space || cached.thread_index != thread_index || cached.code->get_options() != options)
        continue;
      if (cached.code->is_full()) cached.code = std::make_shared<Code>(options);
      return cached.code;
    }
    return entries_.emplace_back(entry{space, thread_index, std::make_shared<Code>(options)}).code;
  }

  void invalidate() { entries_.clear(); }

private:
  struct entry {
    address_space_id space;
    std::size_t thread_index;
    std::shared_ptr<Code> code;
  };
  std::vector<entry> entries_;
};

}  // namespace wave64
