// Assertions and case selection for the self-checking test programs.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

inline void check_condition(bool passed, const char* file, int line, const char* condition) {
  if (passed) return;
  std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  std::exit(99);
}

#define CHECK(condition) check_condition(condition, __FILE__, __LINE__, #condition)
#define CASE(name) {#name, name}

inline void run_cases(const std::map<std::string, void (*)()>& cases, char** argv, void (*after_each)() = [] {}) {
  for (char** name = argv + 1; *name != nullptr; ++name) {
    CHECK(cases.count(*name) == 1);
    cases.at (*name)();
    after_each();
    std::printf("%s ok\n", *name);
    std::fflush(stdout);
  }
}
