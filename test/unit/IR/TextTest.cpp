//===- TextTest.cpp - The IR's text form ----------------------------------===//

#include "libtorch-tidy/IR/Text.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"

using namespace torchtidy;

static constexpr llvm::StringLiteral Sample =
    R"(unit name="/a \22b\22\\\E9.cpp" text="2.1"
 function name="f" number=-3 type=tensor flags=0x2004 file="/a.cpp" at=1,2,3,4,5
  library name="zeros" on=void element=Double at=2,1,2,9,12
 class file="/b.h" at=7,1,7,0,1
)";

TEST(IRText, RoundTrips) {
  auto Unit = ir::parse(Sample);
  ASSERT_TRUE(bool(Unit));
  const ir::Node &Root = *(*Unit)->Root;
  EXPECT_EQ(Root.Name, "/a \"b\"\\\xE9.cpp");
  EXPECT_EQ(Root[0][0].Where.File, "/a.cpp");
  EXPECT_EQ(Root[0][0].Element, DType::Float64);
  std::string Printed;
  llvm::raw_string_ostream OS(Printed);
  ir::print(Root, OS);
  EXPECT_EQ(Printed, Sample);
}

TEST(IRText, NamesTheLineThatIsWrong) {
  for (const char *Text : {"unit\n nonsense", "unit\n  block", "unit\nunit",
                           "unit\n int number=x", "unit\n text name=\"open"}) {
    auto Unit = ir::parse(Text);
    ASSERT_FALSE(bool(Unit)) << Text;
    EXPECT_EQ(toString(Unit.takeError()), "line 2 is not valid IR");
  }
}
