//===- ModelTest.cpp - Reading and querying the model ---------------------===//

#include "libtorch-tidy/Model/Model.h"
#include "gtest/gtest.h"

using namespace torchtidy;

TEST(Model, OutcomeDependsOnTheVersion) {
  const Loss &Mse = *Model::builtin().loss("MSELoss");
  EXPECT_EQ(Mse.outcome("target", llvm::VersionTuple(2, 1), true),
            Outcome::ThrowsBackward);
  EXPECT_EQ(Mse.outcome("target", llvm::VersionTuple(2, 14), true),
            Outcome::Silent);
  EXPECT_EQ(Mse.outcome("weight", llvm::VersionTuple(2, 14), true),
            std::nullopt);
}

TEST(Model, ABadRowIsReportedWithItsLine) {
  Model M;
  llvm::Error E = M.add(llvm::MemoryBufferRef(
      "operators:\n  - names: [f]\n    dtype: wide\n", "mine.yaml"));
  EXPECT_EQ(toString(std::move(E)), "mine.yaml:3: unknown enumerated scalar");
}

TEST(Model, AScalarPromotesOnlyAcrossCategories) {
  EXPECT_EQ(promoteWeak(DType::Float32, DType::Float64), DType::Float32);
  EXPECT_EQ(promoteWeak(DType::Int64, DType::Float64), DType::Float64);
  EXPECT_EQ(promote(DType::Unknown, DType::Float32), DType::Unknown);
  EXPECT_EQ(promote(DType::Float16, DType::BFloat16), DType::Float32);
}
