#pragma once

#include <vector>

#include <wave64/models/control/gpu_observer.h>

namespace wave64 {

class observer_list {
public:
  void add(gpu_observer& observer) { observers_.push_back(&observer); }

  template <class Method, class... Arguments>
  void notify(Method method, const Arguments&... arguments) const {
    for (gpu_observer* observer : observers_) (observer->*method)(arguments...);
  }

private:
  std::vector<gpu_observer*> observers_;
};

}  // namespace wave64
