#include <fmt/core.h>

#include <wave64/tests/system/kernels/atomicrmw_kernels.h>

namespace wave64::test {
namespace {

constexpr std::string_view kernel_ir = R"(
@{name}.cells = internal addrspace(3) global [{cells} x i64] poison

define amdgpu_kernel void @{name}(ptr addrspace(1) %all_in, ptr addrspace(1) %all_out)
    "amdgpu-unsafe-fp-atomics"="true" {{
  %in = getelementptr i64, ptr addrspace(1) %all_in, i32 {first_input}
  %out = getelementptr i64, ptr addrspace(1) %all_out, i32 {first_output}
  %local = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first_item = mul i32 %group, {group_size}
  %item = add i32 %first_item, %local
  %by_lane = urem i32 %item, {cells_per_instruction}
  %by_group = udiv i32 %group, 2

  %copied_cell = urem i32 %local, {cells}
  %copy = add i32 %group, 1
  %lds_cell = getelementptr i64, ptr addrspace(3) @{name}.cells, i32 %copied_cell
  %output_cell = getelementptr [{cells} x i64], ptr addrspace(1) %out, i32 %copy, i32 %copied_cell
  %copies = icmp ult i32 %local, {cells}
  br i1 %copies, label %copy_in, label %start
copy_in:
  %first = load i64, ptr addrspace(1) %output_cell
  store i64 %first, ptr addrspace(3) %lds_cell
  br label %start
start:
  {barrier}
  %item_modulo_5 = urem i32 %item, 5
  %is_active = icmp ne i32 %item_modulo_5, 0
  br i1 %is_active, label %instructions, label %finish
instructions:
  {instructions}
  br label %finish
finish:
  {barrier}
  br i1 %copies, label %copy_out, label %end
copy_out:
  %last = load i64, ptr addrspace(3) %lds_cell
  store i64 %last, ptr addrspace(1) %output_cell
  br label %end
end:
  ret void
}}
)";

constexpr std::string_view barrier_ir = R"(fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire)";

// %pointerN.S is instruction N's cell in address space S.
constexpr std::string_view instruction_ir = R"(
  %cell{n} = add i32 {choice}, {first_cell}
  %pointer{n}.1 = getelementptr i64, ptr addrspace(1) %out, i32 %cell{n}
  %pointer{n}.3 = getelementptr i64, ptr addrspace(3) @{name}.cells, i32 %cell{n}
  %global{n} = addrspacecast ptr addrspace(1) %pointer{n}.1 to ptr
  %lds{n} = addrspacecast ptr addrspace(3) %pointer{n}.3 to ptr
  %is_odd{n} = trunc i32 %cell{n} to i1
  %pointer{n}.0 = select i1 %is_odd{n}, ptr %lds{n}, ptr %global{n}
  %slot{n} = add i32 %item, {first_slot}
  %operand_at{n} = getelementptr i64, ptr addrspace(1) %in, i32 %slot{n}
  %compared_at{n} = getelementptr i64, ptr addrspace(1) %operand_at{n}, i32 {compared}
  %returned_at{n} = getelementptr [{returned} x i64], ptr addrspace(1) %out, i32 1, i32 %slot{n}
  %operand{n} = load {type}, ptr addrspace(1) %operand_at{n}
  %compared{n} = load {type}, ptr addrspace(1) %compared_at{n}
)";

std::string generate_instruction_ir(const atomic_kernel& kernel, unsigned n) {
  using namespace atomic_layout;
  using fmt::arg;
  const std::string type = !kernel.is_float()       ? fmt::format("i{}", kernel.bit_width)
                           : kernel.bit_width == 32 ? "float"
                                                    : "double";
  const std::string pointer = fmt::format("ptr addrspace({0}) %pointer{1}.{0}", static_cast<int>(kernel.pointer), n);
  const char* const order = n == returning ? "seq_cst" : R"(syncscope("agent") monotonic)";

  std::string text = fmt::format(fmt::runtime(instruction_ir), arg("n", n), arg("name", kernel.get_name()),
                                 arg("type", type), arg("choice", n == uniform_cell ? "%by_group" : "%by_lane"),
                                 arg("first_cell", n * cells_per_instruction), arg("first_slot", n * item_count),
                                 arg("compared", compared_offset), arg("returned", returned_offset));
  if (kernel.operation == "cmpxchg") {
    text += fmt::format("  %pair{0} = cmpxchg {1}, {2} %compared{0}, {2} %operand{0} {3} monotonic\n", n, pointer, type,
                        order);
    text += fmt::format("  %old{0} = extractvalue {{{1}, i1}} %pair{0}, 0\n", n, type);
  } else {
    text +=
        fmt::format("  %old{0} = atomicrmw {1} {2}, {3} %operand{0} {4}\n", n, kernel.operation, pointer, type, order);
  }
  if (n != not_returning) text += fmt::format("  store {1} %old{0}, ptr addrspace(1) %returned_at{0}\n", n, type);
  return text;
}

}  // namespace

std::string atomic_kernel::get_name() const {
  return fmt::format("{}{}_{}", operation, bit_width,
                     std::array{"flat", "global", "", "lds"}.at(static_cast<std::size_t>(pointer)));
}

std::string atomic_kernel::generate_ir(std::size_t index) const {
  using namespace atomic_layout;
  using fmt::arg;
  std::string instructions_ir;
  for (unsigned n = 0; n < instruction_count; ++n) instructions_ir += generate_instruction_ir(*this, n);
  return fmt::format(fmt::runtime(kernel_ir), arg("name", get_name()), arg("instructions", instructions_ir),
                     arg("barrier", barrier_ir), arg("cells", cell_count),
                     arg("cells_per_instruction", cells_per_instruction), arg("group_size", workgroup_size),
                     arg("first_input", index * input_slot_count), arg("first_output", index * output_slot_count));
}

}  // namespace wave64::test
