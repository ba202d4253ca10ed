//===- CrashTest.cpp - A crash costs one entry point ----------------------===//

#include "Analysis/Library/Machine.h"
#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/IR/SkipReasons.h"
#include "libtorch-tidy/IR/Text.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <csignal>
#include <gtest/gtest.h>

using namespace llvm;
using namespace torchtidy;
using namespace torchtidy::analysis;

namespace {

struct Fragile : Observer {
  explicit Fragile(Machine &Run) {
    Run.On.EntryReturned +=
        [this](const ir::Symbol &F, const Value &, const Value &) {
          Name = F.Decl->Text.str();
          if (Name == "bad")
            (void)std::raise(SIGSEGV);
        };
  }
  std::string result() override { return Name; }
  std::string Name;
};

TEST(Analysis, GoesOnAfterACrash) {
  const auto Unit = cantFail(ir::parse(R"(unit name="/a.cpp"
 function name="bad" text="bad" type=void flags=0x800000
  block
   library name="torch::rand" type=tensor on=void
 function name="good" text="good" type=void flags=0x800000
  block
   library name="torch::rand" type=tensor on=void
)"));
  const ir::Program Linked({Unit.get()});
  CrashRecoveryContext::Enable();
  const analysis::Outcome Done =
      analyse(Linked, Model::builtin(),
              [](Machine &Run) { return std::make_unique<Fragile>(Run); },
              {"", /*Threads=*/2});
  CrashRecoveryContext::Disable();
  EXPECT_TRUE(is_contained(Done.Results, "good"));
  ASSERT_EQ(Done.SkippedFunctions.size(), 1U);
  EXPECT_EQ(Done.SkippedFunctions[0].Function, "bad");
  EXPECT_EQ(Done.SkippedFunctions[0].Why, ir::AnalysisCrashed);
}

} // namespace
