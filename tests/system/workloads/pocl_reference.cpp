#include <CL/cl.h>
#include <cstdlib>
#include <ctime>
#include <map>

#include <wave64/platform/job/job.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/system/workloads/pocl_reference.h>

// PoCL and its compiler leak memory at exit.
extern "C" const char* __lsan_default_suppressions() { return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n"; }

// GCC 12's leak checker intermittently misreads the thread-local block of a library that PoCL loads, and crashes at
// exit (google/sanitizers#1322).
extern "C" const char* __asan_default_options() { return "intercept_tls_get_addr=0"; }

namespace wave64::test {
namespace {

void check_cl(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error(fmt::format("OpenCL error {}", status));
}

template <class Handle>
using cl_owner = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

template <class Handle, class Create, class... Arguments>
cl_owner<Handle> create_cl_object(Create create, cl_int (*release)(Handle), Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  cl_owner<Handle> handle(create(arguments..., &status), release);
  check_cl(status);
  return handle;
}

cl_device_id get_pocl_device() {
  setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
  setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
  setenv("POCL_CACHE_DIR", WAVE64_POCL_CACHE, 1);
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check_cl(clGetPlatformIDs(1, &platform, nullptr));
  check_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  return device;
}

}  // namespace

struct pocl_reference::impl {
  job job_spec;
  cl_device_id device = get_pocl_device();
  cl_owner<cl_context> context =
      create_cl_object(clCreateContext, clReleaseContext, nullptr, 1U, &device, nullptr, nullptr);
  cl_owner<cl_command_queue> queue =
      create_cl_object(clCreateCommandQueue, clReleaseCommandQueue, context.get(), device, 0U);
  cl_owner<cl_program> program{nullptr, clReleaseProgram};
  std::map<std::string, cl_owner<cl_kernel>> kernels{};
  std::vector<cl_owner<cl_mem>> buffers{};

  void enqueue(const job_dispatch& dispatch) const {
    cl_kernel code = kernels.at(dispatch.kernel).get();
    for (cl_uint index = 0; index < dispatch.arguments.size(); ++index) {
      const auto& argument = dispatch.arguments[index];
      if (const auto* buffer = std::get_if<buffer_reference>(&argument)) {
        cl_mem memory = buffers[buffer->index].get();
        check_cl(clSetKernelArg(code, index, sizeof(void*), static_cast<void*>(&memory)));
      } else if (const auto* lds = std::get_if<lds_argument>(&std::get<kernel_argument>(argument))) {
        check_cl(clSetKernelArg(code, index, lds->bytes, nullptr));
      } else {
        const auto& bytes = std::get<value_argument>(std::get<kernel_argument>(argument)).bytes;
        check_cl(clSetKernelArg(code, index, bytes.size(), bytes.data()));
      }
    }
    const launch_geometry& geometry = dispatch.geometry;
    const auto to_size_array = [](const auto& extent) {
      return std::array<std::size_t, 3>{extent[0], extent[1], extent[2]};
    };
    check_cl(clEnqueueNDRangeKernel(queue.get(), code, geometry.dimension_count, to_size_array(geometry.offset).data(),
                                    to_size_array(geometry.grid).data(), to_size_array(geometry.workgroup).data(), 0,
                                    nullptr, nullptr));
  }
};

pocl_reference::pocl_reference(const std::filesystem::path& job_file)
    : impl_(new impl{.job_spec = read_job(job_file)}) {
  const std::string source = read_file(impl_->job_spec.code);
  const char* text = source.c_str();
  impl_->program =
      create_cl_object(clCreateProgramWithSource, clReleaseProgram, impl_->context.get(), 1U, &text, nullptr);
  check_cl(clBuildProgram(impl_->program.get(), 0, nullptr, "", nullptr, nullptr));
  for (const job_dispatch& dispatch : impl_->job_spec.dispatches) {
    impl_->kernels.emplace(dispatch.kernel, create_cl_object(clCreateKernel, clReleaseKernel, impl_->program.get(),
                                                             dispatch.kernel.c_str()));
  }
}

pocl_reference::~pocl_reference() = default;

double pocl_reference::run() {
  impl_->buffers.clear();
  for (const job_buffer& buffer : impl_->job_spec.buffers) {
    std::vector<std::byte> bytes(buffer.size_bytes());
    contents_reader(buffer.initial_contents, *buffer.type).read(bytes);
    impl_->buffers.push_back(create_cl_object(clCreateBuffer, clReleaseMemObject, impl_->context.get(),
                                              cl_mem_flags{CL_MEM_COPY_HOST_PTR}, bytes.size(), bytes.data()));
  }
  const std::clock_t start = std::clock();
  for (const job_dispatch& dispatch : impl_->job_spec.dispatches) impl_->enqueue(dispatch);
  check_cl(clFinish(impl_->queue.get()));
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void pocl_reference::write_expected() {
  output_files files;
  for (std::size_t index = 0; index < impl_->buffers.size(); ++index) {
    const job_buffer& buffer = impl_->job_spec.buffers[index];
    if (!buffer.expected) continue;
    std::vector<std::byte> bytes(buffer.size_bytes());
    check_cl(clEnqueueReadBuffer(impl_->queue.get(), impl_->buffers[index].get(), CL_TRUE, 0, bytes.size(),
                                 bytes.data(), 0, nullptr, nullptr));
    files.add(std::get<data_file>(*buffer.expected).path, bytes);
  }
  files.commit();
}

}  // namespace wave64::test
