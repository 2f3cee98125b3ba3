// The user's SystemVerilog files, and which built-in modules they replace.
#pragma once

#include <set>

#include <wave64/rtl_cosim/unit_kind.h>
#include <wave64/rtl_cosim/verilator/rtl_project.h>
#include <wave64/rtl_cosim/verilator/toolchain.h>

namespace wave64::cosim {

class user_rtl {
public:
  /// Preprocesses the files. Throws an input_error if that fails, or if they have no top and replace no built-in
  /// module.
  explicit user_rtl(const rtl_project& project);

  /// In the order in which Verilator must read them.
  const string_list& files() const { return files_; }
  /// The project's include directories, defines and other options.
  const string_list& get_verilator_options() const { return options_; }
  /// Verilator's input, with included files.
  const std::string& get_preprocessed_text() const { return preprocessed_text_; }

  /// Whether they define the module or package of the built-in file `embedded_file`.
  bool overrides_file(std::string_view embedded_file) const;
  bool overrides_unit(atomic_unit_kind kind) const;

private:
  string_list files_;
  string_list options_;
  std::string preprocessed_text_;
  std::set<std::string> defined_names_;
};

}  // namespace wave64::cosim
