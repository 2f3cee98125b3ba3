#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/primary_op.h>
#include <wave64/models/execution/interpreter/sdwa_select.h>

namespace wave64::isa {
namespace {

bool has_unsigned_sdwa_sources(const instruction& decoded) {
  const operand &a = decoded.sources[0], &b = decoded.sources[1];
  return (a.select != sdwa_select::dword || b.select != sdwa_select::dword) && !a.sext && !b.sext;
}

/// OMOD scales a result before it is flushed.
bool needs_only_flush(const micro_op_builder& builder) {
  return follows_denormal_mode(builder, ignores_denormal_mode) &&
         builder.mode.get_denormal_mode(32) == denormal_mode::flush_both && builder.get_decoded().vector.omod == 0;
}

bool has_no_f16_stages(const micro_op_builder& builder) {
  return builder.mode.get_denormal_mode(16) == denormal_mode::keep_both &&
         !builder.mode.has(wave_mode::fp16_overflow) && !builder.get_decoded().vector.clamp;
}

}  // namespace

bool follows_denormal_mode(const micro_op_builder& builder, trait ignore_trait) {
  return !builder.get_definition().has(ignore_trait) &&
         (builder.has_feature(feature::min_max_denormal_mode) || !builder.get_definition().has(selects_min_max));
}

primary_op select_primary_op(const micro_op_builder& builder) {
  const instruction_definition& definition = builder.get_definition();
  const instruction_handlers& handlers = get_handler_table().get_handlers(definition);
  const instruction& decoded = builder.get_decoded();
  if (decoded.vector.clamp && handlers.run_saturating && builder.has_feature(feature::integer_clamp))
    return {handlers.run_saturating};
  if (handlers.run_sdwa && has_unsigned_sdwa_sources(decoded)) {
    return {handlers.run_sdwa,
            encode_sdwa_select(decoded.sources[0].select, 0) | encode_sdwa_select(decoded.sources[1].select, 1),
            fused_stage::sdwa_source_select};
  }
  if (handlers.run_flushing && needs_only_flush(builder))
    return {handlers.run_flushing, 0, fused_stage::denormal_flush};
  if (handlers.run_packed && definition.has(packed) && has_no_f16_stages(builder))
    return {handlers.run_packed, 0, fused_stage::packed_elements};
  return {handlers.run, definition.has(mixed) ? decoded.vector.op_sel_hi : decoded.vector.op_sel};
}

}  // namespace wave64::isa
