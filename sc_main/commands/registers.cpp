// wave64 registers
#include <cstdio>

#include <wave64/models/control/registers/register_documents.h>
#include <wave64/sc_main/commands/commands.h>

namespace wave64 {

command define_registers(CLI::App& app) {
  CLI::Option* systemrdl = app.add_flag("--systemrdl")->description("Print SystemRDL, not Markdown tables");
  const CLI::Option* ip_xact =
      app.add_flag("--ip-xact")->description("Print an IP-XACT component (IEEE 1685-2014)")->excludes(systemrdl);
  return [systemrdl, ip_xact] {
    const auto format = *ip_xact     ? format_registers_ip_xact
                        : *systemrdl ? format_registers_systemrdl
                                     : format_registers_markdown;
    std::fputs(format().c_str(), stdout);
    return success;
  };
}

}  // namespace wave64
