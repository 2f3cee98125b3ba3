#include <wave64/platform/os/document.h>
#include <wave64/platform/qemu/transport/guest_memory_map.h>
#include <wave64/platform/qemu/transport/message_socket.h>
#include <wave64/platform/qemu/transport/vfio_user_protocol.h>
#include <wave64/platform/qemu/transport/wire_format.h>

namespace wave64::qemu::vfio_user {
namespace {

constexpr std::size_t max_message_bytes = sizeof(header) + sizeof(region_access) + max_transfer_bytes;
constexpr std::size_t max_version_json_bytes = 4096;

std::optional<document> parse_capabilities(std::span<const std::byte> bytes) {
  if (bytes.empty()) return std::nullopt;
  if (bytes.size() > max_version_json_bytes || bytes.back() != std::byte{0})
    throw input_error("the version data is not a null-terminated string of at most {} bytes", max_version_json_bytes);
  return document::from_json({reinterpret_cast<const char*>(bytes.data()), bytes.size() - 1}, "version data")
      .find("capabilities");
}

}  // namespace

std::size_t get_message_bytes(std::span<const std::byte> header_bytes) {
  const u32 size = decode_prefix<header>(header_bytes).message_bytes;
  if (size < sizeof(header) || size > max_message_bytes)
    throw input_error("the message size is {}; expected {} to {}", size, sizeof(header), max_message_bytes);
  return size;
}

negotiation_result negotiate_version(std::span<const std::byte> payload) {
  const auto proposed = decode_prefix<version>(payload);
  if (proposed.major_version != 0)
    throw input_error("the protocol version is {}.{}; expected 0.x", proposed.major_version, proposed.minor_version);
  negotiation_result result;
  append_bytes(result.reply_payload, get_bytes(version{}));
  const std::optional<document> capabilities = parse_capabilities(payload.subspan(sizeof proposed));
  if (!capabilities) return result;

  // The reply may name only capabilities that the client has proposed.
  std::string members;
  const auto add_limit = [&](std::string_view name, u64 limit) {
    if (capabilities->find(name)) members += fmt::format("{}\"{}\":{}", members.empty() ? "" : ",", name, limit);
  };
  add_limit("max_msg_fds", message_socket::max_fds_per_message);
  add_limit("max_dma_maps", guest_memory_map::max_mapping_count);
  const std::string json = "{\"capabilities\":{" + members + "}}";
  append_bytes(result.reply_payload, std::as_bytes(std::span(json.c_str(), json.size() + 1)));
  if (const auto max_fds = capabilities->find("max_msg_fds")) result.client_accepts_fds = max_fds->as_unsigned() != 0;
  return result;
}

}  // namespace wave64::qemu::vfio_user
