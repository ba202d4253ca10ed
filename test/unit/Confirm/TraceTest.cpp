#include "Confirm/Render/Render.h"
#include "gtest/gtest.h"

using namespace torchtidy::confirm;

namespace {

const std::string Start =
    R"({"type":"process","version":1,"pid":7}
{"type":"module","id":0,"path":"/no/such/program","build_id":"","size":1,"modified":1}
{"type":"site","id":1,"op":"aten::ones","backward":false,"frames":[[0,64]]}
)";

std::string snapshotOf(int Site) {
  return R"({"type":"snapshot","id":1,"reason":"periodic","ops":1,"steps":0,)"
         R"("counts":[],"memory":[[)" +
         std::to_string(Site) + R"(,"cpu",1,1,512]]})" + "\n";
}

TEST(Trace, IsReportedOnWhereverItIsCut) {
  std::string Text = Start + snapshotOf(1);
  for (size_t End = Text.find('\n'); End <= Text.size(); ++End) {
    Trace T = llvm::cantFail(parseTrace(Text.substr(0, End), "cut"));
    bool IsWhole = End + 1 >= Text.size();
    EXPECT_EQ(T.Snapshots.size(), IsWhole ? 1U : 0U);

    Symbols Names;
    std::string Report;
    llvm::raw_string_ostream OS(Report);
    const llvm::json::Object Json =
        toJSON(RunReport({std::move(T)}, {}, "", Names));
    printReport(torchtidy::Record(&Json), OS);
    EXPECT_EQ(Report.find("512 B") != std::string::npos, IsWhole) << Report;
  }
}

TEST(Trace, StopsAtARecordThatNamesAnUnknownSite) {
  Trace T =
      llvm::cantFail(parseTrace(Start + snapshotOf(2) + snapshotOf(1), "t"));
  EXPECT_EQ(T.DamagedLine, 4);
  EXPECT_TRUE(T.Snapshots.empty());
}

TEST(Trace, StopsAtAFigureThatWouldOverflow) {
  std::string Text = Start + snapshotOf(1);
  Text.replace(Text.find("512"), 3, "9223372036854775807");
  EXPECT_EQ(llvm::cantFail(parseTrace(Text, "t")).DamagedLine, 4);
}

TEST(Trace, StopsAtHoldersThatMakeNoSense) {
  auto DamagedLine = [](const std::string &Storages) {
    return llvm::cantFail(
               parseTrace(Start +
                              R"({"type":"holders","snapshot":1,)"
                              R"("devices":["cpu"],"found":{"tensors":[],)"
                              R"("storages":[)" +
                              Storages + "]}}\n",
                          "t"))
        .DamagedLine;
  };
  EXPECT_EQ(DamagedLine(R"([1,["a"],1,512,0])"), 0);
  EXPECT_EQ(DamagedLine(R"([2,["a"],1,512,0])"), 4);
  EXPECT_EQ(DamagedLine(R"([1,["a"],1,512,1])"), 4);
  EXPECT_EQ(DamagedLine(R"([1,["a"],1,-512,0])"), 4);
}

TEST(Trace, SkipsRecordsOfANewerRuntime) {
  Trace T = llvm::cantFail(
      parseTrace(Start + "{\"type\":\"new\"}\n" + snapshotOf(1), "t"));
  EXPECT_EQ(T.DamagedLine, 0);
  EXPECT_EQ(T.Snapshots.size(), 1U);
}

TEST(Figures, ARateIgnoresSnapshotsTakenMidIteration) {
  EXPECT_EQ(medianSlope({{0, 0}, {1, 10}, {2, 900}, {3, 30}, {4, 40}, {5, 50}}),
            10);
  EXPECT_EQ(medianSlope({{3, 1}, {3, 2}}), 0);
}

} // namespace
