wave64_library(control
  command_processor.cpp gpu_trace.cpp interrupt_unit.cpp queue_report.cpp packets/aql_dispatch.cpp
  packets/aql_queue.cpp packets/dma_packet.cpp packets/dma_queue.cpp packets/pm4_engine.cpp packets/pm4_packet.cpp
  packets/compute_queue.cpp packets/pm4_dispatch.cpp packets/pm4_queue.cpp packets/queue_memory.cpp
  registers/register_documents.cpp registers/register_ip_xact.cpp registers/register_map.cpp
  registers/register_port.cpp registers/register_reads.cpp registers/register_writes.cpp)
target_link_libraries(wave64_control PUBLIC wave64::dispatch PRIVATE fmt::fmt)
