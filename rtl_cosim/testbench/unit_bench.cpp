#include <wave64/rtl_cosim/testbench/axi_memory_port.h>
#include <wave64/rtl_cosim/testbench/axi_request_port.h>
#include <wave64/rtl_cosim/testbench/memory_port.h>
#include <wave64/rtl_cosim/testbench/native_request_port.h>
#include <wave64/rtl_cosim/testbench/port_bench.h>

namespace wave64::cosim {
namespace {

template <bool NoBackpressure>
std::unique_ptr<unit_bench> make_bench(atomic_unit_kind kind, rtl_model& model, const u64& cycles, rtl_mode mode) {
  const unit_shape shape = model.shape();
  if (shape.master_data_bytes != 0)
    return std::make_unique<port_bench<axi_request_port, axi_memory_port, false>>(model, cycles, mode);
  if (shape.slave_data_bytes != 0)
    return std::make_unique<port_bench<axi_request_port, l2_port, false>>(model, cycles, mode);
  if (kind == atomic_unit_kind::l2)
    return std::make_unique<port_bench<native_request_port, l2_port, NoBackpressure>>(model, cycles, mode);
  return std::make_unique<port_bench<native_request_port, lds_banks, NoBackpressure>>(model, cycles, mode);
}

}  // namespace

std::unique_ptr<unit_bench> make_unit_bench(atomic_unit_kind kind, rtl_model& model, const u64& cycles, rtl_mode mode) {
  return make_bench<false>(kind, model, cycles, mode);
}

std::unique_ptr<unit_bench> make_no_backpressure_bench(atomic_unit_kind kind, rtl_model& model, const u64& cycles,
                                                       rtl_mode mode) {
  return make_bench<true>(kind, model, cycles, mode);
}

}  // namespace wave64::cosim
