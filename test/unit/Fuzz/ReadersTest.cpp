//===- ReadersTest.cpp - No input crashes a reader or what follows it -----===//

#include "Confirm/Render/Render.h"
#include "Driver/Shards.h"
#include "Fuzzer.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Project/Database.h"
#include "libtorch-tidy/Report/Baseline.h"
#include "libtorch-tidy/Report/Changes.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Html.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace torchtidy;

namespace {

const std::string IR = R"(unit name=")" TORCHTIDY_SOURCE R"(" text="2.1"
 class name="B" file="/b \22\E9.h" at=7,1,7,0,1
  attribute label="base" name="A"
 function name="f" number=3 type=tensor flags=0x2004 file="/a.cpp" at=1,2,3,4,5
  attribute label="overrides" name="g"
  block
   library name="zeros" on=void element=Double at=2,1,2,9,12
)";

constexpr StringLiteral TraceText = R"({"type":"process","version":1,"pid":7}
{"type":"module","id":0,"path":"/no/such/program","build_id":"","size":1,"modified":1}
{"type":"site","id":1,"op":"aten::mse_loss","backward":false,"frames":[[0,64],[0,80]]}
{"type":"site","id":2,"op":"aten::select","backward":false,"frames":[[0,96]]}
{"type":"dtypes","site":1,"loss":true,"autocast":false,"arguments":[["self","float32",[2]],["target","float64",[2]]]}
{"type":"bad-index","site":2,"message":"out of range","value":"9","position":"[1]","device":"cpu","low":0,"high":4}
{"type":"holder","site":1,"storage_site":2,"paths":[{"module":0,"address":64,"frame_bytes":32,"offsets":[8,0]}]}
{"type":"peak","device":"cpu","bytes":512,"ops":1,"steps":1,"memory":[[1,"cpu",1,1,512]]}
{"type":"error","site":2,"hit":3,"arguments":[["self","Float",[2],"cpu"]],"steps":1,"forward":1,"node":"N","ending":"uncaught","message":"no","thrown_at":1}
{"type":"non-finite","site":1,"nan":true,"dtype":"Float","cause":"computed","steps":1,"fate":"loss","fate_site":2,"fate_steps":1}
{"type":"bad-loss","site":1,"caller":2,"steps":1,"nan":true}
{"type":"corrupt-device","device":"cuda:0","message":"assert","recent":[1,2]}
)";

/// A trace in which graphs and views pile up.
std::string sampleTrace() {
  std::string Text = TraceText.str();
  for (int I = 1; I <= 6; ++I)
    Text += formatv(
        R"({{"type":"snapshot","id":{0},"reason":"{1}","ops":{0}00,"steps":{0}0,)"
        R"("counts":[[1,{0}0,{0}0,{0}0],[2,{0}0,0,0]],)"
        R"("memory":[[1,"cpu",{0}0,{0}0,{0}000000]],"allocators":[["cuda:0",1,2]],)"
        R"("graphs":[{{"site":1,"tensors":{0}0,"spent":{0}0,"reused":0,"pending":0,)"
        R"("own":{0}0,"passes":{0}0,"node_bytes":{0}000,"saved_bytes":{0}000000,)"
        R"("tensor_bytes":{0}0,"heaviest":2}],)"
        R"("views":[{{"site":2,"parent":1,"tensors":{0}0,"storages":{0}0,)"
        R"("view_bytes":{0}0,"storage_bytes":{0}0000000,"age_in_ops":{0}00,)"
        R"("age_in_hits":{0}0}]})"
        "\n",
        I, I == 6 ? "out-of-memory" : "periodic");
  return Text;
}

std::string printed(const ir::Unit &U) {
  std::string Text;
  raw_string_ostream OS(Text);
  ir::print(*U.Root, OS);
  return Text;
}

void report(confirm::Trace T, ArrayRef<Finding> Findings) {
  confirm::Symbols Names;
  SourceFiles Sources;
  const confirm::RunReport Report({std::move(T)}, Findings, "", Names);
  const json::Object Json = toJSON(Report);
  confirm::printReport(Record(&Json), nulls());
  writeHtml(Json, Sources, nulls());
}

TEST_F(Fuzz, IR) {
  mutate(IR, "IR", [](StringRef Text) {
    std::unique_ptr<ir::Unit> U;
    if (Error E = ir::parse(Text).moveInto(U))
      return E;
    const ir::Program Linked({U.get()});
    return ir::parse(printed(*U)).takeError();
  });
}

TEST_F(Fuzz, CacheEntry) {
  const std::string Whole =
      driver::Entry{{{"/a.cpp", 11, 0}, {"b.preamble", 23, 5}}, IR}.serialise();
  mutate(Whole, "", [&](StringRef Text) {
    EXPECT_EQ(driver::Entry::parse(Text).has_value(), Text == Whole);
    const StringRef Body = Text.split('\n').second;
    driver::Entry::parse(utohexstr(hashContents(Body)) + "\n" + Body.str());
    return Error::success();
  });
}

TEST_F(Fuzz, Shard) {
  driver::Options Opts;
  Opts.Config = "{}";
  Opts.Shard = Opts.ShardCount = 2;
  driver::Session Written(Opts);
  Written.Inputs.push_back(
      cantFail(driver::Input::from({{{"/a.cpp", 11, 0}}, IR})));
  Written.Inputs.back().describe({"/a.cpp"});
  Written.HashWhenRead["/a.cpp"] = 11;
  const json::Value Shard =
      json::Object{{"version", 1},
                   {"errors", json::Array{"lost"}},
                   {"shard", describeShard(Written, Opts, 2)}};
  mutate(formatv("{0:2}", Shard).str(), Path, [&](StringRef) {
    driver::Session Merged(Opts);
    driver::ShardedBase Base;
    return readShards({Path}, Merged, Base);
  });
}

TEST_F(Fuzz, Trace) {
  ASSERT_EQ(cantFail(confirm::parseTrace(sampleTrace(), Path)).DamagedLine, 0);
  mutate(sampleTrace(), Path, [&](StringRef) -> Error {
    Expected<confirm::Trace> T = confirm::readTrace(Path);
    if (T)
      report(std::move(*T), {});
    return T.takeError();
  });
}

TEST_F(Fuzz, Findings) {
  const Position Here{TORCHTIDY_SOURCE, 3, 2};
  Finding F{"torch-retained-graph", Here, "kept", "f", "v", "0a"};
  F.Fix = {{TORCHTIDY_SOURCE, 100, 2, "("}, {TORCHTIDY_SOURCE, 110, 0, ")"}};
  F.Notes = {{Here, "made here", F.Fix}};
  F.Origins = {{TORCHTIDY_SOURCE, 3, 4}};
  const json::Value Sample = toJSON(Results{{F}});
  mutate(formatv("{0:2}", Sample).str(), Path, [&](StringRef) -> Error {
    Expected<std::vector<Finding>> Read = readFindingsFile(Path);
    if (SourceFiles Sources; Read) {
      printText(*Read, Sources, nulls());
      report(cantFail(confirm::parseTrace(TraceText, Path)), *Read);
    }
    return Read.takeError();
  });
}

TEST_F(Fuzz, Model) {
  mutate(R"(operators:
  - names: [sim::observe, "other"]  # 2 names
    returns: float64
    graph: false
  - {names: [whiten], dtype: same, storage: fresh, shape: same}
)",
         Path + ":",
         [&](StringRef) { return Model().addFunctions(Path, "/a.cpp"); });
}

TEST_F(Fuzz, Baseline) {
  mutate(R"({"version": 1,
  "findings": [
    {"file": "a.cpp", "function": "f", "check": "torch-x", "code": "g();", "id": "0a"}
  ],
  "partly_analysed": ["b.cpp"],
  "skipped": [{"file": "b.cpp", "function": "h", "id": "1b"}]})",
         Path, [&](StringRef) -> Error {
           Expected<Baseline> Known = Baseline::read(Path);
           if (Results All; Known)
             Known->apply(All, [](const Baseline::Entry &) { return true; });
           return Known.takeError();
         });
}

TEST_F(Fuzz, CompileDatabase) {
  mutate(R"([
{"directory": "/b", "file": "../a.cpp", "command": "ccache c++ -DA=\"1 2\" -I i -std=c++17 -c ../a.cpp"},
{"directory": "/b", "file": "k.cu", "arguments": ["nvcc", "-Xcompiler", "-fPIC", "-include", "p.h", "k.cu"]},
{"directory": "/b", "file": "w.cpp", "command": "cl.exe /DA#1 /I i /std:c++17 /clang:-Wp,-DB /c w.cpp"}
])",
         Path, [&](StringRef) -> Error {
           auto DB = driver::Database::load(Path, "");
           if (driver::IncludeScanner Scanner; DB)
             for (const char *File :
                  {"/a.cpp", "/b/k.cu", "/b/w.cpp", "/unlisted.cpp"})
               (*DB)->commands(File, Scanner);
           return DB.takeError();
         });
}

TEST_F(Fuzz, Diff) {
  constexpr StringLiteral Sample = R"(--- "a/caf\303\251.cpp"
+++ "b/caf\303\251.cpp"
@@ -2,2 +2 @@
-a
-b
+c
\ No newline at end of file
)";
  const std::string File = "/absent/caf\xC3\xA9.cpp";
  mutate(Sample, "", [&](StringRef Text) {
    Changes Read;
    Read.readDiff(Text, "/absent");
    std::vector<unsigned> Written;
    for (unsigned Line = 1; Line <= 9; ++Line)
      if (Read.wrote({File, Line, Line}))
        Written.push_back(Line);
    // A line is written only by a line of the diff that adds one.
    EXPECT_LE(Written.size(), Text.count("\n+"));
    EXPECT_FALSE(Read.wrote({"/absent/other.cpp", 1, 9}));
    if (Text == Sample) {
      EXPECT_EQ(Written, std::vector<unsigned>{2});
      EXPECT_TRUE(Read.removedFrom({File, 1, 3}));
      EXPECT_EQ(Read.before({File, 1, 1}).Line, 1U);
      EXPECT_EQ(Read.before({File, 3, 1}).Line, 4U);
    }
    return Error::success();
  });
}

} // namespace
