#include <atomic>
#include <utility>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/models/memory/atomic_unit.h>

namespace wave64 {
namespace {

u32 get_upper_bound(const lane_dwords& values) {
  u32 combined_bits = 0;
#pragma GCC unroll 16
  for (unsigned lane = 0; lane < wave_size; ++lane) combined_bits |= values[lane];
  return combined_bits;
}

/// If `Shared`, host threads may modify the memory concurrently.
template <bool Shared>
class model_atomic_unit final : public atomic_unit {
public:
  explicit model_atomic_unit(const sc_core::sc_module_name& name) : atomic_unit(name) {}

  bool may_acquire_payloads() const override { return false; }

private:
  template <class Word>
  static Word get_operand(const lane_request& request, unsigned lane, unsigned dword_index) {
    if constexpr (sizeof(Word) == 4) return request.write_data[dword_index][lane];
    return static_cast<Word>(request.write_data.qword(lane, dword_index));
  }

  template <class Word>
  [[gnu::always_inline]] static Word compute_result(atomic_op op, const lane_request& request, unsigned lane,
                                                    Word old) {
    return isa::compute_atomic<Word>(op, old, get_operand<Word>(request, lane, 0),
                                     get_operand<Word>(request, lane, lane_request::second_operand), request.denormals);
  }

  template <class Word>
  static void set_return_value(lane_request& request, unsigned lane, Word old) {
    if constexpr (sizeof(Word) == 4) {
      request.read_data[0][lane] = old;
    } else {
      request.read_data.set_qword(lane, old);
    }
  }

  /// Applies `lanes` in ascending order until an address is outside `region`. Returns the remaining lanes.
  template <class Word, atomic_op Op>
  static lane_mask apply_via_dmi(lane_request& request, lane_mask lanes, dmi_region region) {
    const u64 base = request.addresses.base - region.first;
    const u64 max_offset = region.size - sizeof(Word);
    const bool wide = request.addresses.wide;
    const auto get_offset = [&](unsigned lane) {
      return wide ? request.addresses[lane] - region.first : base + request.addresses.low[lane];
    };
    if constexpr (Shared) {
      // Host atomics serialize, so without a prefetch their cache misses would not overlap.
      for (const unsigned lane : lanes_of(lanes))
        __builtin_prefetch(region.host + std::min(get_offset(lane), max_offset), 1);
    }
    if (!Shared && lanes == all_lanes && !wide && base <= max_offset &&
        base + get_upper_bound(request.addresses.low) <= max_offset) {
      std::byte* origin = region.host + base;
      asm("" : "+r"(origin));  // Prevents the compiler from recomputing host + base per lane
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < wave_size; ++lane) {
        auto& word = *reinterpret_cast<Word*>(origin + request.addresses.low[lane]);
        set_return_value(request, lane, std::exchange(word, compute_result(Op, request, lane, word)));
      }
      return 0;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = first_lane(lanes);
      const u64 offset = get_offset(lane);
      if (offset > max_offset) break;
      auto& word = *reinterpret_cast<Word*>(region.host + offset);
      if constexpr (Shared) {
        const std::atomic_ref shared(word);
        Word old = shared.load();
        for (Word new_value = 0; (new_value = compute_result(Op, request, lane, old)) != old &&
                                 !shared.compare_exchange_weak(old, new_value);) {
        }
        set_return_value(request, lane, old);
      } else {
        set_return_value(request, lane, std::exchange(word, compute_result(Op, request, lane, word)));
      }
    }
    return lanes;
  }

  template <class Word>
  void apply_via_bus(lane_request& request, unsigned lane, sc_core::sc_time& delay) {
    const u64 address = request.addresses[lane];
    Word word = 0;
    const auto bytes = std::as_writable_bytes(std::span(&word, 1));
    lane_status status = memory->read(request.address_space, address, bytes, delay, access_kind::read_write);
    if (status == lane_status::ok) {
      set_return_value(request, lane, std::exchange(word, compute_result(request.atomic, request, lane, word)));
      status = memory->write(request.address_space, address, bytes, delay, access_kind::read_write);
    }
    if (status != lane_status::ok) request.fail(lane_bit(lane), status);
  }

  template <class Word>
  void apply(lane_request& request, sc_core::sc_time& delay) {
    static constexpr auto loops = []<std::size_t... Op>(std::index_sequence<Op...>) {
      return std::array{&apply_via_dmi<Word, static_cast<atomic_op>(Op)>...};
    }(std::make_index_sequence<atomic_op_count>());

    for (lane_mask lanes = request.mask; lanes != 0;) {
      const u64 address = request.addresses[first_lane(lanes)];
      const dmi_region region = memory->get_dmi_region(request.address_space, address, access_kind::read_write, delay);
      // A host atomic requires the host address to be aligned too.
      if (region.contains(address, sizeof(Word)) &&
          std::bit_cast<std::uintptr_t>(region.at(address)) % sizeof(Word) == 0) {
        lanes = loops.at(static_cast<std::size_t>(request.atomic))(request, lanes, region);
      } else {
        apply_via_bus<Word>(request, first_lane(lanes), delay);
        lanes &= lanes - 1;
      }
    }
  }

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    serve(payload, lanes_in(payload), delay);
  }
  void serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) override {
    if (request.size == 8) {
      apply<u64>(request, delay);
    } else {
      apply<u32>(request, delay);
    }
    end_request(payload, request);
  }
};

}  // namespace

std::unique_ptr<atomic_unit> make_model_atomic_unit(const char* name, atomic_unit_kind kind) {
  if (kind == atomic_unit_kind::lds) return std::make_unique<model_atomic_unit<false>>(name);
  return std::make_unique<model_atomic_unit<true>>(name);
}

}  // namespace wave64
