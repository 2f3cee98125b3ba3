#include <algorithm>
#include <cstring>
#include <set>

#include <wave64/models/gpu_config.h>
#include <wave64/platform/loader/decompression.h>
#include <wave64/platform/loader/offload_bundle.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {
namespace {

// The formats are those of Clang's ClangOffloadBundler.rst.
constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressed_magic = "CCOB";
constexpr u64 max_decompressed_bytes = u64{1} << 32;

struct bundle_entry {
  code_target id;
  std::string_view bytes;
};

std::string_view consume_bytes(std::string_view& remaining, u64 size) {
  if (size > remaining.size()) throw input_error("the offload bundle is truncated");
  const std::string_view consumed = remaining.substr(0, size);
  remaining.remove_prefix(size);
  return consumed;
}

u64 consume_u64(std::string_view& remaining, std::size_t size = sizeof(u64)) {
  u64 number = 0;
  std::memcpy(&number, consume_bytes(remaining, size).data(), size);
  return number;
}

/// Removes a compressed bundle from the start of `remaining`, and returns it decompressed.
std::string take_compressed_bundle(std::string_view& remaining, u64 size_limit) {
  consume_bytes(remaining, compressed_magic.size());
  const u64 version = consume_u64(remaining, sizeof(u16));
  const u64 method = consume_u64(remaining, sizeof(u16));
  if (version < 1 || version > 3) {
    throw input_error("the compressed offload bundle has version {}; expected 1 to 3", version);
  }
  if (method > 1) {
    throw input_error("the offload bundle has compression method {}; expected 0 (zlib) or 1 (zstd)", method);
  }
  const std::size_t size_field_bytes = version == 3 ? sizeof(u64) : sizeof(u32);
  // Version 1 has no total size, so the stream itself marks the end in every version.
  if (version > 1) consume_bytes(remaining, size_field_bytes);
  const u64 size = consume_u64(remaining, size_field_bytes);
  consume_bytes(remaining, sizeof(u64));  // The hash
  if (size > size_limit) {
    throw input_error("the decompressed offload bundles are over the limit of {} GiB", max_decompressed_bytes >> 30);
  }
  return method == 0 ? decompress_zlib(remaining, size) : decompress_zstd(remaining, size);
}

/// Removes an uncompressed bundle from the start of `remaining`, and returns its entries for AMD GPUs.
std::vector<bundle_entry> take_entries(std::string_view& remaining) {
  const std::string_view bundle = remaining;
  if (!bundle.starts_with(bundle_magic)) throw input_error("the offload bundle is damaged: invalid magic number");
  std::string_view table = bundle.substr(bundle_magic.size());
  std::vector<bundle_entry> entries;
  u64 end = 0;
  for (u64 entry_count = consume_u64(table); entry_count > 0; --entry_count) {
    const u64 offset = consume_u64(table);
    const u64 size = consume_u64(table);
    // Such as hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-
    const std::string_view name = consume_bytes(table, consume_u64(table));
    if (size == 0) continue;
    std::string_view contents = bundle;
    consume_bytes(contents, offset);
    contents = consume_bytes(contents, size);
    end = std::max(end, offset + size);
    const std::size_t start = name.find("gfx");
    if (start == std::string_view::npos) continue;
    if (auto id = parse_target_id(name.substr(start))) entries.push_back({*std::move(id), contents});
  }
  remaining.remove_prefix(std::max<u64>(end, bundle.size() - table.size()));
  return entries;
}

/// Null if no entry is compatible with `gpu`.
const bundle_entry* select_entry(const std::vector<bundle_entry>& entries, gpu_request& gpu) {
  const bundle_entry* best = nullptr;
  // Lower is better. The modes default to XNACK off and the card's SRAM ECC, and specific code ranks before generic
  // code.
  const auto get_rank = [&](const code_target& id, isa::target target) {
    const bool default_sram_ecc = gpu_for(target).cu.sram_ecc;
    const bool changes_sram_ecc = !is_specified(gpu.sram_ecc) && id.sram_ecc == to_feature_setting(!default_sram_ecc);
    return std::array{id.xnack == feature_setting::on, changes_sram_ecc, id.is_generic()};
  };
  for (const bundle_entry& entry : entries) {
    const std::optional<isa::target> target = entry.id.find_compatible_target(gpu);
    if (!target) continue;
    gpu.target = target;
    if (best == nullptr || get_rank(entry.id, *target) < get_rank(best->id, *target)) best = &entry;
  }
  if (best != nullptr && is_specified(best->id.sram_ecc)) gpu.sram_ecc = best->id.sram_ecc;
  return best;
}

}  // namespace

bool is_offload_bundle(std::string_view bytes) {
  return bytes.starts_with(bundle_magic) || bytes.starts_with(compressed_magic);
}

std::vector<std::string> extract_code_objects(std::string_view bundles, gpu_request& gpu) {
  std::vector<std::string> objects;
  std::set<std::string> available_ids;
  u64 decompressed_bytes = 0;
  while (!bundles.empty()) {
    const bool is_compressed = bundles.starts_with(compressed_magic);
    const std::string storage =
        is_compressed ? take_compressed_bundle(bundles, max_decompressed_bytes - decompressed_bytes) : "";
    decompressed_bytes += storage.size();
    std::string_view decompressed = storage;
    const std::vector<bundle_entry> entries = take_entries(is_compressed ? decompressed : bundles);
    if (const bundle_entry* const entry = select_entry(entries, gpu)) objects.emplace_back(entry->bytes);
    for (const bundle_entry& entry : entries) available_ids.insert(entry.id.to_string());
    // The linker pads each bundle with zeros.
    bundles.remove_prefix(std::min(bundles.find_first_not_of('\0'), bundles.size()));
  }
  if (objects.empty()) {
    throw input_error("the offload bundle has no code for {}; it has {}", gpu.to_string(),
                      format_list(available_ids, std::identity{}));
  }
  return objects;
}

}  // namespace wave64
