#include <CLI/App.hpp>
#include <CLI/Validators.hpp>

#include <wave64/sc_main/options/parse_unsigned.h>
#include <wave64/sc_main/options/traffic_options.h>

namespace wave64 {

void traffic_options::add_options(CLI::App& app) {
  const auto add = [&](const char* name, const std::function<void(const std::string&)>& store,
                       const char* description) {
    return app.add_option_function<std::string>(name, store, description)->group(group);
  };
  const auto add_limit = [&](const char* name, unsigned& value, unsigned min, unsigned max, const char* description) {
    app.add_option(name, value, description)
        ->type_name("N")
        ->check(CLI::Range(min, max).description(""))
        ->capture_default_str()
        ->group(group);
  };

  add(
      "--unit",
      [this](const std::string& name) { units = {name == "lds" ? atomic_unit_kind::lds : atomic_unit_kind::l2}; },
      "The default is both, or those that your RTL changes")
      ->transform(CLI::IsMember({"lds", "l2"}, CLI::ignore_case));
  add(
      "--transactions",
      [this](const std::string& text) { test.transaction_count = parse_unsigned("--transactions", text, 1); },
      "For each unit")
      ->type_name("N")
      ->default_str(std::to_string(test.transaction_count));
  add(
      "--long-run", [this](const std::string& text) { test.long_run_count = parse_unsigned("--long-run", text, 0); },
      "The last N transactions have no reset; the default is 70% of them")
      ->type_name("N");

  cosim::timing_limits& limits = test.timing;
  add_limit("--max-stall", limits.max_stall, 0, cosim::max_delay_cycles, "The longest wait for a ready, in cycles");
  add_limit("--max-latency", limits.max_latency, 1, cosim::max_delay_cycles, "The longest latency of the L2's memory");
  add_limit("--max-gap", limits.max_gap, 0, cosim::max_delay_cycles, "The longest idle time before a request");
  add_limit("--ready-waits-percent", limits.ready_waits_percent, 0, 100, "Episodes in which ready waits for valid");
  add_limit("--reset-percent", limits.reset_percent, 0, 90, "Episodes before the long run that end in a reset");
  add_limit("--write-data-first-percent", limits.write_data_first_percent, 0, 100,
            "Episodes in which an AXI memory may accept W before AW");

  std::vector<std::string> order_names{"mixed"};
  for (const cosim::tag_order order : cosim::all_tag_orders) order_names.emplace_back(get_tag_order_name(order));
  const auto store_order = [&limits](const std::string& name) {
    for (const cosim::tag_order order : cosim::all_tag_orders) {
      if (get_tag_order_name(order) == name) limits.tags = order;
    }
  };
  add("--tags", store_order, "The order of tags; the default is mixed")
      ->transform(CLI::IsMember(order_names, CLI::ignore_case));
}

}  // namespace wave64
