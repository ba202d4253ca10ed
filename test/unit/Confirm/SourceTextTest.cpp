#include "Confirm/Trace/Statement.h"
#include "gtest/gtest.h"

using namespace torchtidy::confirm;

namespace {

std::string targetOf(llvm::StringRef Source) {
  return splitStatements(Source).back().target();
}

TEST(SourceText, NamesWhatAStatementStoresInto) {
  EXPECT_EQ(targetOf("auto loss = f(x);"), "loss");
  EXPECT_EQ(targetOf("const torch::Tensor &y = a == b;"), "y");
  EXPECT_EQ(targetOf("std::vector<Tensor> parts = x.split(2);"), "parts");
  EXPECT_EQ(targetOf("this->state_ = cell(x);"), "state_");
  EXPECT_EQ(targetOf("node->value = f();"), "node->value");
  EXPECT_EQ(targetOf("log.loss[i] += l;"), "log.loss");
  EXPECT_EQ(targetOf("agent->memory.push_back({a, b});"), "agent->memory");
  EXPECT_EQ(targetOf("for (int i = 0; i < n; ++i) rows.emplace_back(t[i]);"),
            "rows");
}

TEST(SourceText, NamesNothingOtherwise) {
  EXPECT_EQ(targetOf("loss.backward();"), "");
  EXPECT_EQ(targetOf("check(a == b, c = d);"), "");
  EXPECT_EQ(targetOf("if (a >= b) use(a);"), "");
  EXPECT_EQ(targetOf("return total += x;"), "");
  EXPECT_EQ(targetOf("print(\"x = 1;\"); // y = 2;"), "");
}

TEST(SourceText, ReadsTokensAsTheCompilerDoes) {
  EXPECT_EQ(targetOf("text = R\"(\"; y = 2; \")\";"), "text");
  EXPECT_EQ(targetOf("a = 1;\n#define SET \\\n  b = 2;\n"), "a");
  EXPECT_EQ(targetOf("rows[order[i]] = t;"), "rows");
  EXPECT_EQ(targetOf("history\n    .push_back(loss);"), "history");
  EXPECT_EQ(targetOf("auto[values, indices] = t.max(1);"), "");
}

TEST(SourceText, FindsTheLinesOfEachStatement) {
  std::vector<Statement> All = splitStatements(R"(#include <a>
void f() {
  /* two;
     lines */
  auto t = zeros({1'000, 2},
                 opts);
  run([&] {
    inner = g();
  });
})");
  ASSERT_GE(All.size(), 4U);
  EXPECT_EQ(std::tuple(All[1].target(), All[1].First, All[1].Last),
            std::tuple("t", 5U, 6U));
  EXPECT_EQ(std::tuple(All[3].target(), All[3].First, All[3].Last),
            std::tuple("inner", 8U, 8U));
}

TEST(SourceText, SurvivesTextThatEndsAnywhere) {
  llvm::StringRef Source = "}) x = f(\"a\\\"\", '{', [] { /* c */ }); #";
  for (size_t End = 0; End <= Source.size(); ++End) {
    const std::string Start = Source.take_front(End).str();
    for (const Statement &S : splitStatements(Start))
      EXPECT_EQ(S.First, 1U) << End;
  }
}

TEST(SourceText, TellsAResultFromAnArgument) {
  Statement S = splitStatements("auto l = F::loss(net.forward(x), y);").back();
  EXPECT_TRUE(S.takesResultOf("loss"));
  EXPECT_FALSE(S.takesResultOf("forward"));
  EXPECT_FALSE(S.takesResultOf("oss"));
  S = splitStatements("buffer.push_back(env.observe());").back();
  EXPECT_TRUE(S.takesResultOf("observe"));
}

} // namespace
