#include <new>
#include <unordered_map>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/rtl_cosim/dpi/reference_model.h>
#include <wave64/rtl_cosim/testbench/traffic.h>

namespace {

namespace cosim = wave64::cosim;
using dpi_word = unsigned long long;
using sparse_memory = std::unordered_map<wave64::u64, wave64::u64>;

constexpr int invalid_argument_status = 1;

bool is_valid_size(int bytes) { return bytes == 4 || bytes == 8; }

bool is_valid_access(const void* ref, dpi_word address, int bytes) {
  return ref != nullptr && is_valid_size(bytes) && address % static_cast<unsigned>(bytes) == 0;
}

}  // namespace

void* wave64_ref_new() { return new (std::nothrow) sparse_memory; }
void wave64_ref_delete(void* ref) { delete static_cast<sparse_memory*>(ref); }

int wave64_ref_write(void* ref, dpi_word address, int bytes, dpi_word value) {
  if (!is_valid_access(ref, address, bytes)) return invalid_argument_status;
  wave64::u64& word = (*static_cast<sparse_memory*>(ref))[cosim::align_to_word(address)];
  word = cosim::insert_subword(word, address, static_cast<unsigned>(bytes), value);
  return 0;
}

int wave64_ref_read(void* ref, dpi_word address, int bytes, dpi_word* value) {
  if (!is_valid_access(ref, address, bytes)) return invalid_argument_status;
  const sparse_memory& memory = *static_cast<sparse_memory*>(ref);
  const auto word = memory.find(cosim::align_to_word(address));
  *value = word == memory.end() ? 0 : cosim::extract_subword(word->second, address, static_cast<unsigned>(bytes));
  return 0;
}

int wave64_ref_alu(int op, int bytes, int denormals, dpi_word old, dpi_word data, dpi_word second, dpi_word* result) {
  if (static_cast<unsigned>(op) >= wave64::atomic_op_count || static_cast<unsigned>(denormals) > 3)
    return invalid_argument_status;
  const auto operation = static_cast<wave64::atomic_op>(op);
  if (!is_valid_size(bytes) || (bytes == 8 && cosim::is_packed(operation))) return invalid_argument_status;
  *result = wave64::isa::compute_atomic(operation, static_cast<unsigned>(bytes), old, data, second,
                                        static_cast<wave64::denormal_mode>(denormals));
  return 0;
}

int wave64_ref_atomic(void* ref, int op, int bytes, int denormals, dpi_word address, dpi_word data, dpi_word second,
                      dpi_word* old) {
  dpi_word old_value = 0;
  dpi_word result = 0;
  if (wave64_ref_read(ref, address, bytes, &old_value) != 0) return invalid_argument_status;
  if (wave64_ref_alu(op, bytes, denormals, old_value, data, second, &result) != 0) return invalid_argument_status;
  *old = old_value;
  return wave64_ref_write(ref, address, bytes, result);
}
