// Compares the packet, queue and signal layouts with ROCm's headers.
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_ext_amd.h>

#include <gtest/gtest.h>

#include <wave64/models/control/aql.h>

#define EXPECT_SAME_OFFSET(type, field, rocm_type, rocm_field) \
  EXPECT_EQ(offsetof(type, field), offsetof(rocm_type, rocm_field))

TEST(Formats, MatchRocmHeaders) {
  EXPECT_EQ(sizeof(wave64_queue_descriptor), sizeof(amd_queue_t));
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, ring, amd_queue_t, hsa_queue.base_address);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, packets, amd_queue_t, hsa_queue.size);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, write_index, amd_queue_t, write_dispatch_id);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, scratch_aperture_high, amd_queue_t, private_segment_aperture_base_hi);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, read_index, amd_queue_t, read_dispatch_id);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, scratch_ring, amd_queue_t, compute_tmpring_size);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, scratch_resource, amd_queue_t, scratch_resource_descriptor);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, properties, amd_queue_t, queue_properties);
  EXPECT_SAME_OFFSET(wave64_queue_descriptor, inactive_signal, amd_queue_t, queue_inactive_signal);
  EXPECT_EQ(+WAVE64_PROPERTY_PROFILING, +AMD_QUEUE_PROPERTIES_ENABLE_PROFILING);
  EXPECT_EQ(+WAVE64_PROPERTY_SCRATCH_ONCE, +AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE);

  EXPECT_EQ(sizeof(wave64_signal), sizeof(amd_signal_t));
  EXPECT_SAME_OFFSET(wave64_signal, mailbox, amd_signal_t, event_mailbox_ptr);
  EXPECT_SAME_OFFSET(wave64_signal, event_id, amd_signal_t, event_id);
  EXPECT_SAME_OFFSET(wave64_signal, end_time, amd_signal_t, end_ts);

  EXPECT_EQ(sizeof(wave64_packet), sizeof(hsa_kernel_dispatch_packet_t));
  EXPECT_SAME_OFFSET(wave64_dispatch_packet, grid, hsa_kernel_dispatch_packet_t, grid_size_x);
  EXPECT_SAME_OFFSET(wave64_dispatch_packet, group_segment_size, hsa_kernel_dispatch_packet_t, group_segment_size);
  EXPECT_SAME_OFFSET(wave64_dispatch_packet, kernarg_address, hsa_kernel_dispatch_packet_t, kernarg_address);
  EXPECT_SAME_OFFSET(wave64_barrier_packet, signals, hsa_barrier_and_packet_t, dep_signal);
  EXPECT_SAME_OFFSET(wave64_barrier_value_packet, condition, hsa_amd_barrier_value_packet_t, cond);
  EXPECT_EQ(+WAVE64_PACKET_BARRIER_OR, +HSA_PACKET_TYPE_BARRIER_OR);
  EXPECT_EQ(+WAVE64_VENDOR_BARRIER_VALUE, +HSA_AMD_PACKET_TYPE_BARRIER_VALUE);
  EXPECT_EQ(+WAVE64_LESS, +HSA_SIGNAL_CONDITION_LT);
  EXPECT_EQ(WAVE64_HEADER_RELEASE_SHIFT, +HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
}
