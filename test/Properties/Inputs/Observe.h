// The harness of the generated programs. The analysis sees only the
// declarations, so it cannot tell which way a coin falls.
#pragma once
#include "../../Model/Inputs/Probe.h"

void observe(const torch::Tensor &T, int Line);
bool coin();

#ifdef RUN
/// Kept alive so that no later storage gets the address of an earlier one.
inline std::vector<c10::Storage> Observed;
inline unsigned Tosses, Outcomes;

/// Names a storage for the line that first observed it.
inline void observe(const torch::Tensor &T, int Line) {
  probe(T, Line);
  for (const c10::Storage &Known : Observed)
    if (Known.is_alias_of(T.storage()))
      return;
  Observed.push_back(T.storage());
  input(T, Line);
}

inline bool coin() { return (Outcomes >> Tosses++) & 1; }

/// Runs a program on every path, or on each until LibTorch throws.
inline void explore(int Number, void (*Program)()) {
  unsigned Most = 0;
  for (Outcomes = 0; Outcomes < 1U << Most; ++Outcomes) {
    std::cout << "run " << Number << '\n';
    torch::manual_seed(Number);
    torch::set_default_dtype(caffe2::TypeMeta::Make<float>());
    Tosses = 0;
    try {
      Program();
    } catch (const std::exception &Error) {
      const std::string Text = Error.what();
      std::cout << "threw " << Text.substr(0, Text.find('\n')) << '\n';
    }
    Most = std::max(Most, Tosses);
    Observed.clear();
    Inputs.clear();
  }
}
#endif
