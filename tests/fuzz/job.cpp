// Job files, up to the initial contents of their buffers and the arguments of their kernels. Nothing is compiled,
// run or saved.
#include <wave64/platform/job/comparison.h>
#include <wave64/platform/job/job.h>
#include <wave64/tests/fuzz/harness.h>

void wave64::test::fuzz(std::string_view input) {
  const job job_spec = read_job(write_input_file(input));
  for (const job_buffer& buffer : job_spec.buffers) {
    std::vector<std::byte> bytes(std::min<u64>(buffer.count, 256) * buffer.type->size);
    contents_reader(buffer.initial_contents, *buffer.type).read(bytes);
    if (!bytes.empty()) buffer.type->format(bytes.data());
    if (buffer.expected) compare_with_expected(buffer, bytes);
  }
  for (const job_dispatch& dispatch : job_spec.dispatches) {
    std::vector<kernel_argument> arguments;
    for (const auto& argument : dispatch.arguments) {
      const auto* const literal = std::get_if<kernel_argument>(&argument);
      arguments.push_back(literal != nullptr ? *literal : pointer_argument{});
    }
    kernel without_metadata;
    without_metadata.driver_kernel.max_workgroup = max_workgroup_size;
    pack_launch(without_metadata, dispatch.geometry, arguments);
  }
}
