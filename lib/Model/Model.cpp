//===- Model.cpp - Reading the model's YAML -------------------------------===//

#include "libtorch-tidy/Model/Model.h"
#include "libtorch-tidy/Model/Names.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace torchtidy;

namespace {

/// Names that share a row.
template <class Row> struct Group {
  std::vector<std::string> Names;
  Row Shared{};
};

struct LossGroup : Group<Loss> {
  std::vector<std::string> Modules;
};

struct ActionGroup : Group<Action> {
  std::vector<Kind> On;
};

struct ModelFile {
  std::vector<Group<Operator>> Operators;
  std::vector<LossGroup> Losses;
  std::vector<Group<Layer>> Layers;
  std::vector<Group<Example>> Datasets;
  std::vector<Group<Kind>> Types;
  std::vector<ActionGroup> Functions;
  std::vector<Group<Trait>> Traits;
  std::vector<Group<IndexRule>> Indices;
};

struct UserFile {
  std::vector<Group<Operator>> Operators;
};

template <class Enum>
void enumCases(yaml::IO &IO, Enum &Value,
               std::initializer_list<const char *> InOrder) {
  unsigned Index = 0;
  for (const char *Name : InOrder)
    IO.enumCase(Value, Name, static_cast<Enum>(Index++));
}

/// Examples are for the test that runs the model against LibTorch.
void skipExamples(yaml::IO &IO) {
  std::vector<std::string> Examples;
  IO.mapOptional("examples", Examples);
  bool SomeReleases = false;
  IO.mapOptional("some-releases", SomeReleases);
}

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(Group<Operator>)
LLVM_YAML_IS_SEQUENCE_VECTOR(Group<Layer>)
LLVM_YAML_IS_SEQUENCE_VECTOR(Group<Kind>)
LLVM_YAML_IS_SEQUENCE_VECTOR(Group<Example>)
LLVM_YAML_IS_SEQUENCE_VECTOR(ExampleTensor)
LLVM_YAML_IS_SEQUENCE_VECTOR(LossGroup)
LLVM_YAML_IS_SEQUENCE_VECTOR(ActionGroup)
LLVM_YAML_IS_SEQUENCE_VECTOR(Mixing)
LLVM_YAML_IS_SEQUENCE_VECTOR(Group<Trait>)
LLVM_YAML_IS_SEQUENCE_VECTOR(Group<IndexRule>)
LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(DType)
LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(Kind)

namespace llvm::yaml {

template <> struct ScalarEnumerationTraits<DTypeRule> {
  static void enumeration(IO &IO, DTypeRule &Value) {
    enumCases(IO, Value,
              {"unknown", "same", "promote", "float", "divide", "sum", "square",
               "bool", "long", "default", "fill", "data", "convert"});
  }
};

template <> struct ScalarEnumerationTraits<StorageRule> {
  static void enumeration(IO &IO, StorageRule &Value) {
    enumCases(IO, Value,
              {"fresh", "view", "index", "reshape", "contiguous", "convert",
               "borrowed", "unknown"});
  }
};

template <> struct ScalarEnumerationTraits<ShapeRule> {
  static void enumeration(IO &IO, ShapeRule &Value) {
    enumCases(
        IO, Value,
        {"unknown",    "same",         "broadcast",  "reduce",    "leading",
         "size",       "data",         "range",      "count",     "eye",
         "select",     "narrow",       "slice",      "index",     "diagonal",
         "split",      "chunk",        "unbind",     "transpose", "permute",
         "squeeze",    "unsqueeze",    "flatten",    "other",     "cat",
         "stack",      "vstack",       "hstack",     "matmul",    "topk",
         "gather",     "index-select", "expand",     "nonzero",   "features",
         "channels",   "transposed",   "pool",       "adaptive",  "resampled",
         "batch-norm", "group-norm",   "layer-norm", "embedding", "recurrent"});
  }
};

template <> struct ScalarEnumerationTraits<LayoutRule> {
  static void enumeration(IO &IO, LayoutRule &Value) {
    enumCases(IO, Value, {"unknown", "contiguous", "preserve"});
  }
};

template <> struct ScalarEnumerationTraits<Outcome> {
  static void enumeration(IO &IO, Outcome &Value) {
    enumCases(IO, Value, {"silent", "forward", "backward"});
  }
};

template <> struct ScalarEnumerationTraits<Kind> {
  static void enumeration(IO &IO, Kind &Value) {
    for (unsigned I = 0; I < KindCount; ++I)
      IO.enumCase(Value, kindName(static_cast<Kind>(I)).str().c_str(),
                  static_cast<Kind>(I));
  }
};

template <> struct ScalarEnumerationTraits<Action> {
  static void enumeration(IO &IO, Action &Value) {
#define ACTION(Enumerator, Spelling)                                           \
  IO.enumCase(Value, Spelling, Action::Enumerator);
#include "libtorch-tidy/Model/Actions.def"
  }
};

template <> struct ScalarEnumerationTraits<Trait> {
  static void enumeration(IO &IO, Trait &Value) {
#define TRAIT(Enumerator, Spelling)                                            \
  IO.enumCase(Value, Spelling, Trait::Enumerator);
#include "libtorch-tidy/Model/Traits.def"
  }
};

template <> struct ScalarEnumerationTraits<DType> {
  static void enumeration(IO &IO, DType &Value) {
    for (uint8_t I = 1; I <= static_cast<uint8_t>(DType::Float64); ++I)
      IO.enumCase(Value, dtypeName(static_cast<DType>(I)).str().c_str(),
                  static_cast<DType>(I));
  }
};

template <> struct ScalarEnumerationTraits<IndexRule::Limit> {
  static void enumeration(IO &IO, IndexRule::Limit &Value) {
    enumCases(IO, Value, {"none", "dim", "rows", "classes", "wrapped"});
  }
};

template <> struct MappingTraits<Group<Trait>> {
  static void mapping(IO &IO, Group<Trait> &G) {
    IO.mapRequired("is", G.Shared);
    IO.mapRequired("names", G.Names);
  }
};

template <> struct MappingTraits<Group<IndexRule>> {
  static void mapping(IO &IO, Group<IndexRule> &G) {
    IO.mapRequired("names", G.Names);
    IO.mapRequired("argument", G.Shared.Argument);
    IO.mapRequired("dtypes", G.Shared.Types);
    IO.mapOptional("int32-since", G.Shared.Int32Since);
    IO.mapOptional("bound", G.Shared.Bound);
    skipExamples(IO);
  }
};

template <> struct MappingTraits<Group<Operator>> {
  static void mapping(IO &IO, Group<Operator> &G) {
    IO.mapRequired("names", G.Names);
    IO.mapOptional("dtype", G.Shared.Type);
    IO.mapOptional("returns", G.Shared.Returns);
    IO.mapOptional("storage", G.Shared.Storage);
    IO.mapOptional("shape", G.Shared.Shape);
    IO.mapOptional("layout", G.Shared.Layout);
    IO.mapOptional("graph", G.Shared.KeepsGraph);
    IO.mapOptional("indices", G.Shared.WithIndices);
    skipExamples(IO);
  }
};

template <> struct MappingTraits<Mixing> {
  static void mapping(IO &IO, Mixing &M) {
    IO.mapRequired("argument", M.Argument);
    IO.mapRequired("outcome", M.Result);
    IO.mapOptional("before", M.Before);
    IO.mapOptional("float-target", M.FloatTarget);
  }
};

template <> struct MappingTraits<LossGroup> {
  static void mapping(IO &IO, LossGroup &G) {
    G.Shared.Operands = {"input", "target"};
    std::vector<std::string> Operands;
    IO.mapRequired("names", G.Names);
    IO.mapOptional("modules", G.Modules);
    IO.mapOptional("operands", Operands);
    IO.mapOptional("mixing", G.Shared.Mixings);
    IO.mapOptional("owns-buffer", G.Shared.OwnsBuffer);
    skipExamples(IO);
    if (!Operands.empty())
      G.Shared.Operands = std::move(Operands);
  }
};

template <> struct MappingTraits<Group<Layer>> {
  static void mapping(IO &IO, Group<Layer> &G) {
    IO.mapRequired("names", G.Names);
    IO.mapOptional("shape", G.Shared.Shape);
    IO.mapOptional("parameters", G.Shared.HasParameters);
    IO.mapOptional("may-alias", G.Shared.MayAlias);
    IO.mapOptional("wraps-function", G.Shared.WrapsFunction);
    IO.mapOptional("takes-indices", G.Shared.TakesIndices);
    IO.mapOptional("paired-state", G.Shared.PairedState);
    IO.mapOptional("container", G.Shared.Container);
    skipExamples(IO);
  }
};

template <> struct MappingTraits<ExampleTensor> {
  static void mapping(IO &IO, ExampleTensor &T) {
    IO.mapRequired("dtype", T.Type);
    IO.mapRequired("sizes", T.Sizes);
    IO.mapOptional("all", T.All);
  }
};

template <> struct MappingTraits<Group<Example>> {
  static void mapping(IO &IO, Group<Example> &G) {
    IO.mapRequired("names", G.Names);
    IO.mapRequired("example", G.Shared);
  }
};

template <> struct MappingTraits<Group<Kind>> {
  static void mapping(IO &IO, Group<Kind> &G) {
    IO.mapRequired("kind", G.Shared);
    IO.mapRequired("names", G.Names);
  }
};

template <> struct MappingTraits<ActionGroup> {
  static void mapping(IO &IO, ActionGroup &G) {
    IO.mapRequired("does", G.Shared);
    IO.mapOptional("of", G.On);
    IO.mapRequired("names", G.Names);
    if (G.On.empty())
      G.On = {Kind::Void};
  }
};

template <> struct MappingTraits<ModelFile> {
  static void mapping(IO &IO, ModelFile &D) {
    IO.mapOptional("operators", D.Operators);
    IO.mapOptional("losses", D.Losses);
    IO.mapOptional("modules", D.Layers);
    IO.mapOptional("datasets", D.Datasets);
    IO.mapOptional("types", D.Types);
    IO.mapOptional("functions", D.Functions);
    IO.mapOptional("traits", D.Traits);
    IO.mapOptional("indices", D.Indices);
  }
};

template <> struct MappingTraits<UserFile> {
  static void mapping(IO &IO, UserFile &D) {
    IO.mapRequired("operators", D.Operators);
  }
};

} // namespace llvm::yaml

template <class Row>
static void addGroup(const Group<Row> &G, StringMap<Row> &Table) {
  for (const std::string &Name : G.Names)
    Table[Name] = G.Shared;
}

template <class Row>
static const Row *findRow(const StringMap<Row> &Table, StringRef Name) {
  const auto It = Table.find(Name);
  return It == Table.end() ? nullptr : &It->second;
}

template <class Document> static Error read(MemoryBufferRef Yaml, Document &D) {
  std::string Problem;
  const auto KeepFirst = [](const SMDiagnostic &D, void *Out) {
    auto &First = *static_cast<std::string *>(Out);
    if (First.empty())
      First =
          (D.getFilename() + ":" + Twine(D.getLineNo()) + ": " + D.getMessage())
              .str();
  };
  yaml::Input In(Yaml, nullptr, KeepFirst, &Problem);
  In >> D;
  if (!In.error())
    return Error::success();
  return createStringError(Problem.empty()
                               ? Yaml.getBufferIdentifier() + ":1: it is empty"
                               : Twine(Problem));
}

Error Model::addFunctions(StringRef Path, StringRef Source) {
  std::string Found = Path.str();
  if (!sys::path::is_absolute(Path))
    for (StringRef Dir = sys::path::parent_path(Source); !Dir.empty();
         Dir = sys::path::parent_path(Dir))
      if (sys::fs::exists(Dir + "/" + Path)) {
        Found = (Dir + "/" + Path).str();
        break;
      }
  Expected<std::string> Text = readInput(Found);
  if (!Text)
    return createStringError("cannot read the model file '" + Path +
                             "': " + toString(Text.takeError()));
  Digest = xxh3_64bits((Twine(Digest) + *Text).str());
  UserFile D;
  if (Error E = read(MemoryBufferRef(validUtf8(*Text), Found), D))
    return E;
  for (const auto &G : D.Operators)
    for (const StringRef Name : G.Names) {
      const StringRef Plain = Name.substr(Name.rfind(':') + 1);
      auto &Rows = Functions[Plain];
      const StringRef Qualifiers = Name.drop_back(Plain.size());
      if (!is_contained(make_first_range(Rows), Qualifiers))
        Rows.emplace_back(Qualifiers, G.Shared);
    }
  return Error::success();
}

const Operator *Model::function(StringRef Name,
                                function_ref<bool(StringRef)> IsIn) const {
  if (const auto *Rows = findRow(Functions, Name))
    for (const auto &[Qualifiers, Row] : *Rows)
      if (all_of(split(Qualifiers, "::"),
                 [&](StringRef Scope) { return Scope.empty() || IsIn(Scope); }))
        return &Row;
  return nullptr;
}

Error Model::add(MemoryBufferRef Yaml) {
  ModelFile D;
  if (Error E = read(Yaml, D))
    return E;
  for (const auto &G : D.Traits)
    for (const std::string &Name : G.Names)
      Traits[Name] |= uint64_t(1) << static_cast<unsigned>(G.Shared);
  for (const auto &G : D.Indices)
    addGroup(G, Indices);
  for (const auto &G : D.Operators)
    addGroup(G, Operators);
  for (const auto &G : D.Layers)
    addGroup(G, Layers);
  for (const auto &G : D.Datasets)
    addGroup(G, Datasets);
  for (const auto &G : D.Types)
    addGroup(G, Kinds);
  for (const ActionGroup &G : D.Functions)
    for (const Kind On : G.On)
      addGroup<Action>(G, Actions[static_cast<size_t>(On)]);
  for (LossGroup &G : D.Losses) {
    append_range(G.Names, G.Modules);
    for (const std::string &Name : G.Names) {
      G.Shared.Name = Name;
      Losses[Name] = G.Shared;
    }
  }
  return Error::success();
}

const Model &Model::builtin() {
  static const Model Builtin = [] {
    static constexpr const char *Documents[] = {
#include "Operators.inc"
        ,
#include "Losses.inc"
        ,
#include "Modules.inc"
        ,
#include "Library.inc"
        ,
#include "Traits.inc"
    };
    Model M;
    for (const char *Text : Documents)
      if (Error E = M.add(MemoryBufferRef(Text, "the built-in model")))
        report_fatal_error(std::move(E));
    return M;
  }();
  return Builtin;
}

const Operator *Model::op(StringRef Name) const {
  return findRow(Operators, Name);
}

const Loss *Model::loss(StringRef Name) const { return findRow(Losses, Name); }

const Layer *Model::layer(StringRef Name) const {
  return findRow(Layers, Name);
}

const Example *Model::dataset(StringRef Name) const {
  return findRow(Datasets, Name);
}

std::optional<Action> Model::action(Kind On, StringRef Name) const {
  // One row serves all of LibTorch's namespaces.
  SmallString<64> Shared;
  if (const auto [Scope, Plain] = Name.rsplit("::");
      On == Kind::Void && names::isTorchNamespace(Scope))
    Name = ("torch::" + Plain).toStringRef(Shared);
  else if (const std::string Cuda = names::runtimeName(Name); !Cuda.empty())
    Name = Shared = Cuda;
  const Action *Found = findRow(Actions[static_cast<size_t>(On)], Name);
  return Found ? std::optional(*Found) : std::nullopt;
}

std::optional<Kind> Model::kindOf(StringRef Type) const {
  const Kind *Found = findRow(Kinds, Type);
  return Found ? std::optional(*Found) : std::nullopt;
}

std::optional<Outcome> Loss::outcome(StringRef Argument, VersionTuple Version,
                                     bool FloatTarget) const {
  for (const Mixing &M : Mixings)
    if (M.Argument == Argument && (FloatTarget || !M.FloatTarget) &&
        (M.Before.empty() || (!Version.empty() && Version < M.Before)))
      return M.Result;
  return std::nullopt;
}

bool Model::has(StringRef Name, Trait What) const {
  return Traits.lookup(Name) >> static_cast<unsigned>(What) & 1;
}

const IndexRule *Model::indexRule(StringRef Name) const {
  return findRow(Indices, Name);
}

bool IndexRule::takes(DType Type, VersionTuple Version) const {
  return is_contained(Types, Type) &&
         (Type != DType::Int32 || Version.empty() || Version >= Int32Since);
}
