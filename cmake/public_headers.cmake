# The headers that `cmake --install` installs.
set(WAVE64_PUBLIC_HEADERS
  # Those that declare what the manual describes. Their include paths must not change.
  platform/driver/code_object.h platform/driver/launch.h
  models/control/aql.h models/control/gpu_observer.h models/control/gpu_trace.h models/control/queue_report.h
  models/control/registers.h models/control/sdma.h models/cu/cu_config.h models/cu/wave_observer.h
  models/debug/checker.h models/debug/instruction_observer.h models/debug/instruction_trace.h models/gpu.h
  models/gpu_config.h models/isa/disassembler.h models/isa/instruction.h
  models/amdgpu/pci_bar.h models/amdgpu/pci_observer.h models/pci_gpu.h models/pci_trace.h
  models/memory/page_table.h models/timing_config.h platform/bus.h platform/driver/driver.h platform/host_queue.h
  platform/machine.h platform/protocol_checker.h platform/ram.h platform/soc/memory_map.h rtl_cosim/cosimulation.h
  rtl_cosim/dpi/reference_model.h tlm/hsail_initiator.h tlm/lane_adapter.h tlm/lane_checker.h tlm/lane_socket.h
  tlm/payload_pool.h tlm/array_view.h tlm/bus_config.h tlm/bus_extensions.h rtl_cosim/dpi/wave_model.h

  # Those that they include.
  models/compute_unit/launch.h models/config/devices.def models/config/features.h
  models/control/registers.def models/debug/buffer_bounds.h models/debug/finding.h models/dispatch/dispatcher.h
  models/execution/decoded_instruction.h models/execution/wave.h models/gpu_module.h
  models/isa/instruction_definition.h models/isa/operation_kind.h models/isa/target.h
  models/isa/wave_mode.h models/memory/atomic_unit.h models/timing/timing_report.h platform/gpu_attachment.h
  platform/range_allocator.h tlm/adapter/burst_payload.h tlm/adapter/bus_lock_table.h tlm/adapter/tlb.h
  tlm/address_translator.h tlm/blocking_target.h tlm/float_guard.h tlm/lane_payload.h tlm/lane_types.h
  tlm/linear_memory.h tlm/timing_style.h tlm/vector_path.h)
