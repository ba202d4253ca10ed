//===- Fuzzer.h - A test that mutates a valid input -------------*- C++ -*-===//
//
// The mutations are the same on every run. For a longer or another run, set
// TORCHTIDY_FUZZ_ROUNDS and TORCHTIDY_FUZZ_SEED.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_TEST_UNIT_FUZZ_FUZZER_H
#define LIBTORCH_TIDY_TEST_UNIT_FUZZ_FUZZER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "gtest/gtest.h"

class Fuzz : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  /// `Read` must accept `Sample`, and accept or refuse each of its mutations;
  /// a refusal must contain `Mention`. The input is also in the file at `Path`,
  /// where a crash leaves it.
  void mutate(llvm::StringRef Sample, llvm::StringRef Mention,
              llvm::function_ref<llvm::Error(llvm::StringRef)> Read);

  std::string Path;
};

#endif // LIBTORCH_TIDY_TEST_UNIT_FUZZ_FUZZER_H
