// Retries a request after some of its lanes have faulted. No SystemC here.
#pragma once

#include <wave64/tlm/adapter/lane_overlap.h>

namespace wave64 {

/// Restricts `request` to the lanes that failed in `failed_attempt`. A store with overlapping elements repeats all its
/// lanes, since a failed lane must not overwrite a higher one that succeeded.
inline void begin_retry(lane_request& request, const lane_request& failed_attempt) {
  const bool repeats_all_lanes =
      failed_attempt.command == lane_command::store && has_overlapping_elements(failed_attempt);
  request.mask = repeats_all_lanes ? failed_attempt.mask : failed_attempt.failed;
}

/// After the retry's response: restores the mask of `failed_attempt`, and the data of its lanes that succeeded.
inline void end_retry(lane_request& request, const lane_request& failed_attempt) {
  request.mask = failed_attempt.mask;
  for (const unsigned lane : lanes_of(failed_attempt.mask & ~failed_attempt.failed)) {
    for (unsigned dword_index = 0; dword_index < request.dwords(); ++dword_index)
      request.read_data[dword_index][lane] = failed_attempt.read_data[dword_index][lane];
  }
}

}  // namespace wave64
