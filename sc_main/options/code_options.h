// The options of the subcommands that inspect one code file.
#pragma once

#include <CLI/App.hpp>

#include <wave64/platform/loader/compiler.h>

namespace wave64 {

class code_options {
public:
  explicit code_options(CLI::App& app) {
    app.add_option("FILE", path_, "A code object, an offload bundle, a HIP executable or library, OpenCL C or assembly")
        ->required();
    app.add_option("--gpu", gpu_, "The target or card to compile for, or to take from a bundle")->type_name("NAME");
  }

  const std::string& get_path() const { return path_; }
  std::vector<elf_file> read_elf() const {
    return read_code_objects(path_, gpu_.empty() ? gpu_request{} : parse_gpu_name(gpu_));
  }

private:
  std::string path_;
  std::string gpu_;
};

}  // namespace wave64
