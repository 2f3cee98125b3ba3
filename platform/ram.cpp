#include <algorithm>
#include <cstring>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

#include <fmt/core.h>

#include <wave64/platform/ram.h>

namespace wave64 {
namespace {

/// Most transactions carry one lane's data. memmove's masked stores would stall the next load of that word.
void copy_bytes(unsigned char* destination, const unsigned char* source, unsigned length) {
  switch (length) {
  case 4: std::memmove(destination, source, 4); break;
  case 8: std::memmove(destination, source, 8); break;
  default: std::memmove(destination, source, length);
  }
}

/// Each byte enable is 0x00 or 0xff, so it can be used as a mask.
void copy_enabled_bytes(unsigned char* destination, const unsigned char* source, const unsigned char* byte_enables,
                        unsigned length) {
  using vector128 [[gnu::vector_size(16)]] = u64;
  if (length < sizeof(vector128)) {
    for (unsigned n = 0; n < length; ++n)
      destination[n] ^= static_cast<unsigned char>((destination[n] ^ source[n]) & byte_enables[n]);
    return;
  }
  const auto blend = [&](unsigned offset) {
    vector128 old_data{}, new_data{}, mask{};
    std::memcpy(&old_data, destination + offset, sizeof old_data);
    std::memcpy(&new_data, source + offset, sizeof new_data);
    std::memcpy(&mask, byte_enables + offset, sizeof mask);
    return old_data ^ ((old_data ^ new_data) & mask);
  };
  // The last 16-byte vector may overlap the preceding one.
  const unsigned tail_offset = length - 16;
  const vector128 tail_data = blend(tail_offset);
  for (unsigned offset = 0; offset < tail_offset; offset += 16) {
    const vector128 blended_data = blend(offset);
    std::memcpy(destination + offset, &blended_data, sizeof blended_data);
  }
  std::memcpy(destination + tail_offset, &tail_data, sizeof tail_data);
}

}  // namespace

ram::ram(const sc_core::sc_module_name& name, u64 size) : sc_module(name) {
  socket.bind(static_cast<blocking_target&>(*this));
  const u64 padded_size = size + huge_page_bytes;
  void* const start =
      mmap(nullptr, padded_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot reserve {} bytes for RAM", size));
  }
  mapping_ = {static_cast<std::byte*>(start), padded_size};
  bytes_ = mapping_.subspan(-reinterpret_cast<std::uintptr_t>(start) % huge_page_bytes, size);
  // With transparent huge pages always enabled, the host would commit 2 MiB for each touched page.
  madvise(start, padded_size, MADV_NOHUGEPAGE);
}

ram::~ram() { munmap(mapping_.data(), mapping_.size()); }

void ram::allow_dmi(bool allowed) {
  dmi_allowed_ = allowed;
  if (!allowed && dmi_granted_) socket->invalidate_direct_mem_ptr(0, bytes_.size() - 1);
}

void ram::prefer_huge_pages(u64 offset, u64 size) { madvise(&bytes_[offset], size, MADV_HUGEPAGE); }

void ram::discard(u64 offset, u64 size) {
  const auto host_page_bytes = static_cast<u64>(sysconf(_SC_PAGESIZE));
  if ((offset | size) % host_page_bytes != 0 || madvise(&bytes_[offset], size, MADV_DONTNEED) != 0) {
    std::memset(&bytes_[offset], 0, size);
  }
}

void ram::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  const u64 address = payload.get_address();
  const unsigned length = payload.get_data_length();
  if (is_streaming(payload)) return payload.set_response_status(::tlm::TLM_BURST_ERROR_RESPONSE);
  if (address >= bytes_.size() || length > bytes_.size() - address) {
    return payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  if (payload.get_command() != ::tlm::TLM_IGNORE_COMMAND) {
    auto* const host_pointer = reinterpret_cast<unsigned char*>(&bytes_[address]);
    unsigned char* const destination = payload.is_read() ? payload.get_data_ptr() : host_pointer;
    const unsigned char* const source = payload.is_read() ? host_pointer : payload.get_data_ptr();
    // Consecutive waves read consecutive addresses, too slowly to trigger the host's prefetcher.
    for (unsigned line = 0; line + 64 <= length && length <= 256; line += 64)
      __builtin_prefetch(host_pointer + 4 * length + line);
    const unsigned char* const byte_enables = payload.get_byte_enable_ptr();
    const unsigned byte_enable_length = payload.get_byte_enable_length();
    if (byte_enables == nullptr || byte_enable_length == 0) {
      copy_bytes(destination, source, length);
    } else {
      for (unsigned first = 0; first < length; first += byte_enable_length) {
        copy_enabled_bytes(destination + first, source + first, byte_enables,
                           std::min(byte_enable_length, length - first));
      }
    }
  }
  payload.set_dmi_allowed(dmi_allowed_);
  payload.set_response_status(::tlm::TLM_OK_RESPONSE);
}

unsigned ram::transport_dbg(::tlm::tlm_generic_payload& payload) {
  const u64 address = payload.get_address();
  if (address >= bytes_.size()) return 0;
  const u64 length = std::min<u64>(payload.get_data_length(), bytes_.size() - address);
  if (length != 0 && payload.is_read()) std::memcpy(payload.get_data_ptr(), &bytes_[address], length);
  if (length != 0 && payload.is_write()) std::memcpy(&bytes_[address], payload.get_data_ptr(), length);
  return static_cast<unsigned>(length);
}

bool ram::get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
  if (!dmi_allowed_ || payload.get_address() >= bytes_.size()) return blocking_target::get_direct_mem_ptr(payload, dmi);
  dmi.set_dmi_ptr(reinterpret_cast<unsigned char*>(bytes_.data()));
  dmi.set_start_address(0);
  dmi.set_end_address(bytes_.size() - 1);
  dmi.allow_read_write();
  dmi_granted_ = true;
  return true;
}

}  // namespace wave64
