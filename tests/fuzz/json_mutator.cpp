// Most byte mutations produce invalid JSON and reach only the parser, so three mutations in four replace a value.
#include <random>

#include <nlohmann/json.hpp>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace {

using json = nlohmann::ordered_json;

const json edge_values = json::parse(R"([null, true, false, 0, 1, -1, 3, 63, 64, 255, 256, 65535, 65536, 2147483648,
  4294967295, 4294967296, 281474976710656, 9223372036854775807, -9223372036854775808, 18446744073709551615, 0.5, -0.0,
  1e19, 1e39, 1e308, 5e-324, "", "nan", "-inf", "0x0", "0xffffffffffffffff", "0x8000000000000000", [], {}])");

void collect_nodes(json& value, std::vector<json*>& nodes) {
  nodes.push_back(&value);
  if (!value.is_structured()) return;
  for (json& child : value) collect_nodes(child, nodes);
}

void mutate(json& root, std::minstd_rand& random) {
  std::vector<json*> nodes;
  collect_nodes(root, nodes);
  json& value = *nodes[random() % nodes.size()];
  const auto pick_random = [&](auto& items) {
    return std::next(items.begin(), static_cast<int>(random() % items.size()));
  };
  const auto choice = random() % 4;
  if (choice == 0) {
    value = *pick_random(edge_values);
  } else if (choice == 1) {
    value = json(**pick_random(nodes));
  } else if (value.is_string()) {
    std::string text = value;
    const std::size_t size = text.size();
    text.resize(size + 8);
    text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
    value = text;
  } else if (value.is_number_unsigned()) {
    value = value.get<std::uint64_t>() ^ std::uint64_t{1} << random() % (choice == 2 ? 8 : 64);
  } else if (value.is_array() && !value.empty() && choice == 2) {
    value.push_back(json(*pick_random(value)));
  } else if (value.is_structured() && !value.empty()) {
    value.erase(pick_random(value));
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  constexpr int max_depth = 40;
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const auto is_within_depth_limit = [](int depth, json::parse_event_t, json&) { return depth < max_depth; };
  json root = json::parse(data, data + size, is_within_depth_limit, false);
  if (!root.is_structured()) return LLVMFuzzerMutate(data, size, max_size);
  mutate(root, random);
  return root.dump(-1, ' ', false, json::error_handler_t::replace).copy(data, max_size);
}
