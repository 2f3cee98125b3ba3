#include <dlfcn.h>
#include <memory>
#include <pthread.h>
#include <thread>

#include <wave64/platform/os/files.h>
#include <wave64/tests/system/kernels/host_run.h>

namespace wave64::test {
namespace {

struct work_item {
  unsigned local_id, group_id;
  pthread_barrier_t* barrier;
};
thread_local work_item current_item;

/// OpenCL aligns a vector to its size.
struct alignas(32) widest_vector {
  std::array<u64, 4> elements;
};

}  // namespace

extern "C" unsigned host_local_id() { return current_item.local_id; }
extern "C" unsigned host_group_id() { return current_item.group_id; }
extern "C" void host_barrier() { pthread_barrier_wait(current_item.barrier); }

std::vector<u64> run_on_host(const kernel_batch& batch, const std::filesystem::path& source,
                             string_list clang_options) {
  const temporary_directory directory;
  const std::string sanitizers =
      "signed-integer-overflow,integer-divide-by-zero,float-cast-overflow,array-bounds,builtin";
  clang_options.insert(clang_options.end(),
                       {"-O0", "-shared", "-fPIC", "-fsanitize=" + sanitizers, "-fsanitize-trap=" + sanitizers, source,
                        "-lm", "-o", directory / "kernels.so"});
  run_clang(clang_options);
  const std::unique_ptr<void, int (*)(void*)> library(dlopen((directory / "kernels.so").c_str(), RTLD_NOW), dlclose);
  if (!library) throw std::runtime_error(dlerror());

  std::vector<widest_vector> input((batch.input.size() + 3) / 4);
  for (std::size_t n = 0; n < batch.input.size(); ++n) input[n / 4].elements.at(n % 4) = batch.input[n];
  std::vector<u64> output = batch.output;
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, batch.workgroup_size);

  // On the host a `local` array is static, so work-groups run sequentially.
  const auto run_items = [&](unsigned local_id) {
    for (unsigned group = 0; group < batch.workgroup_count; ++group) {
      current_item = {local_id, group, &barrier};
      for (const std::string& name : batch.kernels)
        reinterpret_cast<void (*)(const void*, void*)>(dlsym(library.get(), name.c_str()))(input.data(), output.data());
      host_barrier();
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(batch.workgroup_size);
  for (unsigned local_id = 0; local_id < batch.workgroup_size; ++local_id) threads.emplace_back(run_items, local_id);
  threads.clear();
  pthread_barrier_destroy(&barrier);
  return output;
}

}  // namespace wave64::test
