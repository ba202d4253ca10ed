// The `main` of a test program whose first argument names a scenario.

#pragma once

#include <c10/util/Exception.h>
#include <cstdio>
#include <map>
#include <string>

inline int runScenario(int Argc, char **Argv,
                       const std::map<std::string, void (*)()> &Scenarios) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    Scenarios.at(Argc > 1 ? Argv[1] : "")();
    return 0;
  } catch (const c10::Error &Error) {
    std::puts(Error.what_without_backtrace());
    return 3;
  }
}
