// How a bench reports that the RTL mismatched the model, or violated the port protocol.
#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace wave64::cosim {

struct bench_failure {
  std::string signature;  ///< The check that failed. It has no cycle, address or value, so it groups failures
  std::string message;

  /// All mismatches count as one check, since a wrong write can first show in a later lane's value. Only their
  /// signatures name an operation.
  std::string get_check() const { return signature.find(" for ") == std::string::npos ? signature : "mismatch"; }
};

class rtl_failure : public std::runtime_error {
public:
  rtl_failure(std::string signature, const std::string& message)
      : runtime_error(message), signature_(std::move(signature)) {}

  const std::string& get_signature() const { return signature_; }

private:
  std::string signature_;
};

/// Aborts a bench's run.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail_rtl(std::string_view signature, fmt::format_string<Args...> format,
                                                     Args... args) {
  throw rtl_failure(std::string(signature), fmt::format(format, std::move(args)...));
}

}  // namespace wave64::cosim
