#include <cfenv>
#include <utility>

#include <wave64/models/execution/interpreter/lower_vector.h>
#include <wave64/models/execution/interpreter/permute.h>
#include <wave64/models/execution/interpreter/scalar_micro_op.h>
#include <wave64/models/execution/interpreter/sdwa_select.h>
#include <wave64/models/execution/interpreter/source_stages.h>
#include <wave64/models/execution/interpreter/stages.h>
#include <wave64/models/isa/floats.h>

namespace wave64::isa {
namespace {

/// The host rounds to nearest between instructions, so another mode is set only around the micro-ops that need it.
const micro_op* set_host_rounding(wave& w, const micro_op* op) {
  std::fesetround(std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[op->immediate]);
  return run_next(w, op);
}

void copy_to_exec(wave& w, const micro_op* op) { w.set_exec(op->sources[0].read_qword(w)); }

/// Followed by: the primary micro-op, `skip_next_op`, the fast path.
const micro_op* branch_on_vcc(wave& w, const micro_op* op) {
  return run_next(w, (w.vcc() & w.exec()) != 0 ? op : op + 2);
}
const micro_op* skip_next_op(wave& w, const micro_op* op) { return run_next(w, op + 1); }

/// The destination of a chain's last micro-op.
struct destination {
  slot offset = 0;
  slot preserved_from = slots::vector(0);
  half_select preserved_half = half_select::none;
};

/// Emits the primary micro-op and the result stages. Each micro-op is buffered until it is known whether it is the
/// last: that one writes the destination, and the others a temporary.
class result_chain {
public:
  result_chain(micro_op_builder& builder, const primary_op& primary, const path_handlers* vcc_fast_path = nullptr)
      : builder_(builder),
        definition_(builder.get_definition()),
        modifiers_(builder.get_decoded().vector),
        primary_(primary),
        vcc_fast_path_(vcc_fast_path) {}

  void write(const std::array<source, 3>& sources, destination to) {
    const operand_type type = definition_.result;
    const bool narrows = definition_.has(mixed) && type.bits == 16;
    const unsigned width = narrows || !type.is_real() ? 32 : type.bits;
    const bool rounds =
        type.is_real() ? !definition_.has(ignores_rounding_mode) : definition_.has(follows_rounding_mode);

    pending_ = {&primary_.run, sources, primary_.immediate,
                rounds ? builder_.mode.get_rounding_mode(width) : rounding::nearest_even, true};
    if (narrows) append_stage(stages.narrow_to_half, 0, builder_.mode.get_rounding_mode(16));
    if (type.is_real() && type.elements == 1) add_float_stages(type.bits);
    insert_sdwa_result(to);
    emit(to);
  }

private:
  struct pending_op {
    const path_handlers* run = nullptr;
    std::array<source, 3> sources;
    u32 immediate = 0;
    rounding mode = rounding::nearest_even;
    bool is_primary = false;
  };

  void emit(destination to) {
    const auto add = [&](const path_handlers& run) {
      micro_op& op = builder_.add(run, to.offset, pending_.sources, pending_.immediate);
      op.secondary = pending_.is_primary && definition_.flag ? builder_.get_decoded().flag.index : to.preserved_from;
      op.preserved_half = to.preserved_half;
    };
    if (pending_.mode != rounding::nearest_even)
      builder_.add(set_host_rounding, 0, {}, static_cast<u32>(pending_.mode));
    const bool has_fast_path = pending_.is_primary && vcc_fast_path_ != nullptr;
    if (has_fast_path) builder_.add(branch_on_vcc);
    add(*pending_.run);
    if (has_fast_path) {
      builder_.add(skip_next_op);
      add(*vcc_fast_path_);
      builder_.mark_jump_target();
    }
    if (pending_.mode != rounding::nearest_even) builder_.add(set_host_rounding);
  }

  void append_stage(const path_handlers& stage, u32 immediate = 0, rounding mode = rounding::nearest_even,
                    source second = {}) {
    emit({slots::result});
    pending_ = {&stage, {source::from_vector(slots::result), second}, immediate, mode};
  }

  void add_float_stages(unsigned bit_width) {
    const bool flushes =
        definition_.has(forces_output_flush) || flushes_output(builder_.mode.get_denormal_mode(bit_width));
    const bool saturates = bit_width == 16 && builder_.mode.has(wave_mode::fp16_overflow);
    if (saturates) {
      // A result that overflowed is finite when it is rounded toward zero, and a true infinity is not.
      const rounding primary_mode = std::exchange(pending_.mode, rounding::toward_zero);
      emit({slots::temp + wave_size});
      pending_.mode = primary_mode;
      append_stage(stages.avoid_overflow, 0, rounding::nearest_even, source::from_vector(slots::temp + wave_size));
    }
    if (modifiers_.omod != 0 && flushes && !builder_.mode.has(wave_mode::ieee)) {
      append_stage(stages.get_float_stages(bit_width).scale,
                   to_bits(std::array{1.0F, 2.0F, 4.0F, 0.5F}.at(modifiers_.omod)),
                   saturates ? rounding::toward_zero : builder_.mode.get_rounding_mode(bit_width));
    } else if (flushes && follows_denormal_mode(builder_, ignores_output_denormal_mode) &&
               primary_.fused != fused_stage::denormal_flush) {
      append_stage(stages.get_float_stages(bit_width).flush);
    }
    if (modifiers_.clamp) append_stage(stages.get_float_stages(bit_width).clamp);
  }

  void insert_sdwa_result(destination to) {
    const sdwa_select selected = builder_.get_decoded().result.select;
    if (selected == sdwa_select::dword || definition_.result.dwords() != 1) return;
    append_stage(
        modifiers_.dst_unused == unused_bits::sign_extend ? stages.insert_signed_field : stages.insert_field,
        encode_sdwa_select(selected), rounding::nearest_even,
        modifiers_.dst_unused == unused_bits::preserve ? source::from_vector(to.offset) : source::from_constant(0));
  }

  micro_op_builder& builder_;
  const instruction_definition& definition_;
  const vector_modifiers& modifiers_;
  const primary_op& primary_;
  const path_handlers* vcc_fast_path_;
  pending_op pending_;
};

destination get_destination(micro_op_builder& builder) {
  const instruction_definition& definition = builder.get_definition();
  const slot offset = builder.get_result_slot();
  if (definition.result.bits != 16 || definition.result.elements != 1 || definition.has(packed)) return {offset};
  if (definition.has(to_high_half) || (builder.get_decoded().vector.op_sel & 8) != 0)
    return {offset, offset, half_select::low};
  const bool preserves_high_half = definition.has(preserves_other_half) &&
                                   builder.has_feature(feature::high_half_preservation) &&
                                   builder.get_decoded().vector.form != vector_form::sdwa;
  return {offset, offset, preserves_high_half ? half_select::high : half_select::none};
}

/// The semantics function runs once for each element. The low result is held in a temporary, since the high element may
/// still read the destination register.
void lower_by_elements(micro_op_builder& builder, const primary_op& primary) {
  const slot offset = builder.get_result_slot();
  const auto write = [&](unsigned element, destination to) {
    result_chain(builder, primary).write(stage_sources(builder, primary.fused, element), to);
  };
  write(0, {slots::temp});
  if (builder.get_definition().result.bits == 16) {
    write(1, {offset, slots::temp, half_select::low});
  } else {
    write(1, {static_cast<slot>(offset + wave_size)});
    builder.add(stages.move, offset, {source::from_vector(slots::temp)});
  }
}

void lower_vector_instruction(micro_op_builder& builder, const primary_op& primary,
                              const path_handlers* vcc_fast_path = nullptr) {
  if (builder.get_definition().has(packed) && primary.fused != fused_stage::packed_elements) {
    lower_by_elements(builder, primary);
  } else {
    result_chain(builder, primary, vcc_fast_path)
        .write(stage_sources(builder, primary.fused), get_destination(builder));
  }
  if (builder.get_decoded().vector.form == vector_form::dpp) end_dpp(builder);
  if (builder.get_definition().has(writes_exec))
    builder.add(scalar_handlers<copy_to_exec, 0, true>, 0, {source::from_scalar(builder.get_result_slot())});
}

}  // namespace

void lower_vector_alu(micro_op_builder& builder) { lower_vector_instruction(builder, select_primary_op(builder)); }

void lower_with_handlers(micro_op_builder& builder, const path_handlers& handlers) {
  lower_vector_instruction(builder, {handlers});
}

void lower_move(micro_op_builder& builder) {
  if (builder.get_decoded().vector.form != vector_form::plain || builder.get_decoded().sources[0].has_lanes())
    return lower_vector_alu(builder);
  builder.add(stages.broadcast, builder.get_result_slot(), {builder.read_source(0)});
}

void lower_with_fast_path(micro_op_builder& builder, const path_handlers& vcc_fast_path) {
  lower_vector_instruction(builder, select_primary_op(builder), &vcc_fast_path);
}

}  // namespace wave64::isa
