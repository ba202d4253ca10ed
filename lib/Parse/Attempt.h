//===- Attempt.h - One run of Clang over a file -----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ATTEMPT_H
#define LIBTORCH_TIDY_LIB_PARSE_ATTEMPT_H

#include "Absent/Guesses.h"
#include "LibraryWatcher.h"

namespace torchtidy::driver {

/// How to parse a file, beyond its command.
struct Approach {
  const Preamble &Shared;
  /// The `#include` lines for the operators that `Shared` leaves out.
  std::string Operators;
  bool Prunes = true;
  /// A parse after which the guesses fall short gives no IR.
  bool MayRevise = true;
  bool WantsTokens = false;
};

/// What a parse gave, and what it shows about the next.
struct Attempt {
  /// Updates the circumstances of `Guessed`.
  Attempt(const Command &C, const Approach &How, Guesses &Guessed);

  Entry Result;
  std::vector<std::string> Errors;
  /// The messages of those that may name an operator.
  std::vector<std::string> AboutFreeNames;
  /// If the guesses fell short.
  std::optional<Guesses> Revised;

  /// An error that the preamble may have caused.
  bool Clashes = false;
  /// One of those is a name with two meanings, which no guessed value causes.
  bool NamesClash = false;
  /// An error is in what a precompiled macro expands to.
  bool MacroFailed = false;
  bool Stopped = false;
  /// A header is absent, or has only a stand-in.
  bool LacksHeader = false;
  bool ReachedTorch = false;
  /// Code before the include asked about one of LibTorch's macros.
  bool Peeked = false;
  /// A header that was taken for a library has a function on tensors.
  bool CarriesTensors = false;
  LibraryUse Libraries;
  /// How many of its steps come before LibTorch's include.
  size_t EarlySteps = 0;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_ATTEMPT_H
