// Every atomicrmw operation and cmpxchg, compiled from LLVM IR and run under contention. The results must be those of
// some order of the work-items, with each operation as LLVM's language reference defines it.
#include <algorithm>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/system/kernels/atomicrmw_kernels.h>
#include <wave64/tests/system/kernels/gpu_run.h>

namespace wave64::test {
namespace {

namespace layout = atomic_layout;

template <class U, class F>
U apply_atomic_as(std::string_view operation, U old, U operand, U compared) {
  using S = std::make_signed_t<U>;
  const auto to_float = [](U bits) { return std::bit_cast<F>(bits); };
  if (operation == "xchg") return operand;
  if (operation == "add") return old + operand;
  if (operation == "sub") return old - operand;
  if (operation == "and") return old & operand;
  if (operation == "nand") return ~(old & operand);
  if (operation == "or") return old | operand;
  if (operation == "xor") return old ^ operand;
  if (operation == "max") return static_cast<S>(old) > static_cast<S>(operand) ? old : operand;
  if (operation == "min") return static_cast<S>(old) < static_cast<S>(operand) ? old : operand;
  if (operation == "umax") return std::max(old, operand);
  if (operation == "umin") return std::min(old, operand);
  if (operation == "uinc_wrap") return old >= operand ? 0 : old + 1;
  if (operation == "udec_wrap") return old == 0 || old > operand ? operand : old - 1;
  if (operation == "fadd") return std::bit_cast<U>(to_float(old) + to_float(operand));
  if (operation == "fsub") return std::bit_cast<U>(to_float(old) - to_float(operand));
  if (operation == "fmax") return to_float(old) > to_float(operand) ? old : operand;
  if (operation == "fmin") return to_float(old) < to_float(operand) ? old : operand;
  return old == compared ? operand : old;
}

u64 apply_atomic(const atomic_kernel& kernel, u64 old, u64 operand, u64 compared) {
  if (kernel.bit_width == 64) return apply_atomic_as<u64, double>(kernel.operation, old, operand, compared);
  return apply_atomic_as<u32, float>(kernel.operation, static_cast<u32>(old), static_cast<u32>(operand),
                                     static_cast<u32>(compared));
}

std::vector<atomic_kernel> list_atomic_kernels() {
  std::vector<atomic_kernel> kernels;
  for (const char* operation : {"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
                                "uinc_wrap", "udec_wrap", "fadd", "fsub", "fmax", "fmin", "cmpxchg"}) {
    for (const unsigned bits : {32U, 64U}) {
      for (const pointer_kind pointer : {pointer_kind::global, pointer_kind::lds, pointer_kind::flat})
        kernels.push_back({operation, bits, pointer});
    }
  }
  return kernels;
}

/// Chosen so that a cell keeps changing, and so that floating-point sums are exact.
u64 sample_operand(const atomic_kernel& kernel, std::mt19937_64& random) {
  const u64 random_value = random();
  if (kernel.is_float()) {
    const double value = static_cast<double>(random_value % 4001) / 4 - 500.125;
    return kernel.bit_width == 64 ? std::bit_cast<u64>(value) : std::bit_cast<u32>(static_cast<float>(value));
  }
  const u64 one_bit = random_value % 4 == 0 ? u64{1} << (random_value >> 8) % kernel.bit_width : 0;
  const u64 value = kernel.operation == "and"             ? ~one_bit
                    : kernel.operation == "or"            ? one_bit
                    : kernel.operation == "cmpxchg"       ? random_value & 0x8000000080000001
                    : kernel.operation.ends_with("_wrap") ? random_value & (random_value % 3 == 0 ? 0x100000007 : 7)
                                                          : random_value;
  return kernel.bit_width == 64 ? value : static_cast<u32>(value);
}

void append_buffers(const atomic_kernel& kernel, kernel_batch& batch, std::mt19937_64& random) {
  // Without the returned values, the order is unknown. Where it matters, all work-items get the same operand.
  const bool order_matters = kernel.operation == "xchg" || kernel.operation == "nand" ||
                             kernel.operation == "cmpxchg" || kernel.operation.ends_with("_wrap");
  for (unsigned slot = 0; slot < layout::input_slot_count; ++slot) {
    const bool repeats = order_matters && slot % layout::compared_offset / layout::item_count == not_returning &&
                         slot % layout::item_count >= layout::cells_per_instruction;
    batch.input.push_back(repeats ? batch.input.end()[-std::ptrdiff_t{layout::cells_per_instruction}]
                                  : sample_operand(kernel, random));
  }
  for (unsigned slot = 0; slot < layout::output_slot_count; ++slot)
    batch.output.push_back(sample_operand(kernel, random));
}

/// Whether the graph whose edges are `changes` has an Euler path from `first` to `last`.
bool has_euler_path(std::multimap<u64, u64> changes, u64 first, u64 last) {
  std::map<u64, int> degree_balance{{first, 1}};
  --degree_balance[last];
  for (const auto& [from, to] : changes) --degree_balance[from], ++degree_balance[to];
  for (std::vector<u64> path{first}; !path.empty();) {
    if (const auto next = changes.extract(path.back())) {
      path.push_back(next.mapped());
    } else {
      path.pop_back();
    }
  }
  return changes.empty() && std::ranges::all_of(degree_balance, [](const auto& entry) { return entry.second == 0; });
}

void check_cells(const atomic_kernel& kernel, const u64* input, const u64* before, const u64* after) {
  struct history {
    std::multimap<u64, u64> changes;
    u64 sequential_value;
  };
  std::vector<history> cells;
  cells.reserve(layout::returned_offset);
  for (unsigned cell = 0; cell < layout::returned_offset; ++cell) cells.push_back({{}, before[cell]});

  for (unsigned slot = 0; slot < layout::compared_offset; ++slot) {
    const unsigned instruction = slot / layout::item_count, item = slot % layout::item_count,
                   cell = layout::get_cell_index(instruction, item);
    if (!layout::is_active(item)) continue;
    history& cell_history =
        cells[cell + (kernel.is_in_lds(cell) ? (1 + item / layout::workgroup_size) * layout::cell_count : 0)];
    const u64 old =
        instruction == not_returning ? cell_history.sequential_value : after[layout::returned_offset + slot];
    cell_history.sequential_value = apply_atomic(kernel, old, input[slot], input[layout::compared_offset + slot]);
    cell_history.changes.emplace(old, cell_history.sequential_value);
  }
  for (unsigned cell = 0; cell < layout::returned_offset; ++cell) {
    ASSERT_TRUE(has_euler_path(cells[cell].changes, before[cell], after[cell]))
        << kernel.get_name() << ": no serial order produces the values of cell " << cell % layout::cell_count
        << " of copy " << cell / layout::cell_count;
  }
}

TEST(EulerPath, DetectsALostUpdateAndAValueThatWasNeverStored) {
  EXPECT_TRUE(has_euler_path({{2, 1}, {1, 3}, {1, 2}}, 1, 3));
  EXPECT_FALSE(has_euler_path({{1, 2}, {1, 3}}, 1, 3));
  EXPECT_FALSE(has_euler_path({{1, 2}, {7, 7}}, 1, 2));
}

/// A target, and options for `wave64 run`.
class LlvmAtomics : public testing::TestWithParam<std::tuple<isa::target, string_list>> {};

TEST_P(LlvmAtomics, AreSerialisable) {
  const auto& [target, run_options] = GetParam();
  const std::vector<atomic_kernel> kernels = list_atomic_kernels();
  std::mt19937_64 random(1);
  kernel_batch batch{{}, layout::workgroup_count, layout::workgroup_size, {}, {}};
  std::string ir;
  for (const atomic_kernel& kernel : kernels) {
    ir += kernel.generate_ir(batch.kernels.size());
    batch.kernels.push_back(kernel.get_name());
    append_buffers(kernel, batch, random);
  }
  const temporary_directory directory;
  write_file(directory / "atomics.ll", ir);
  const std::vector<u64> after = run_on_gpu(batch, directory / "atomics.ll", target, {"-O1"}, run_options);

  for (std::size_t n = 0; n < kernels.size(); ++n) {
    check_cells(kernels[n], &batch.input[n * layout::input_slot_count], &batch.output[n * layout::output_slot_count],
                &after[n * layout::output_slot_count]);
  }
}

std::string get_atomics_test_name(const testing::TestParamInfo<LlvmAtomics::ParamType>& test) {
  const auto& [target, run_options] = test.param;
  return std::string(isa::to_string(target)) + (run_options.empty() ? "" : "_" + run_options.back());
}

// gfx906 has the code of gfx900.
INSTANTIATE_TEST_SUITE_P(Model, LlvmAtomics,
                         testing::Combine(testing::Values(isa::target::gfx701, isa::target::gfx803, isa::target::gfx900,
                                                          isa::target::gfx908, isa::target::gfx90a,
                                                          isa::target::gfx942),
                                          testing::Values(string_list{})),
                         get_atomics_test_name);

#ifdef WAVE64_TEST_RTL
// Together, these two targets have every native float atomic.
INSTANTIATE_TEST_SUITE_P(Rtl, LlvmAtomics,
                         testing::Values(std::tuple(isa::target::gfx701, string_list{"--atomics", "rtl"}),
                                         std::tuple(isa::target::gfx942, string_list{"--atomics", "lockstep"})),
                         get_atomics_test_name);
#endif

}  // namespace
}  // namespace wave64::test
