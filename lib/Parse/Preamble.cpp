//===- Preamble.cpp - LibTorch's headers, parsed once ---------------------===//

#include "libtorch-tidy/Parse/Preamble.h"
#include "Frontend.h"
#include "libtorch-tidy/Support/Text.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;
using llvm::sys::fs::exists;

namespace torchtidy::driver {
namespace {

class BuildAction : public GeneratePCHAction {
public:
  BuildAction(std::string Output, const Cache &Store, Entry &Manifest,
              std::vector<uint64_t> &Identifiers)
      : Output(std::move(Output)), Store(Store), Manifest(Manifest),
        Identifiers(Identifiers) {}

private:
  bool BeginInvocation(CompilerInstance &CI) override {
    CI.getFrontendOpts().OutputFile = Output;
    CI.getFrontendOpts().SkipFunctionBodies = true;
    CI.getFrontendOpts().IncludeTimestamps = false;
    CI.getFrontendOpts().DisableFree = true;
    // Otherwise each file does again what the headers have left pending.
    CI.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef File) override {
    recordTestedFiles(CI.getPreprocessor(), Manifest.Dependencies);
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(GeneratePCHAction::CreateASTConsumer(CI, File));
    if (!Both.back())
      return nullptr;
    Both.push_back(std::make_unique<LibraryPruner>());
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  void EndSourceFileAction() override {
    CompilerInstance &CI = getCompilerInstance();
    for (const auto &Identifier : CI.getPreprocessor().getIdentifierTable())
      Identifiers.push_back(hashContents(Identifier.getKey()));
    forEachFileRead(CI.getSourceManager(), [&](StringRef Path, StringRef) {
      Manifest.Dependencies.push_back(Store.snapshot(Path));
    });
  }

  std::string Output;
  const Cache &Store;
  Entry &Manifest;
  std::vector<uint64_t> &Identifiers;
};

} // namespace

/// The widest of the usual entry headers that `C` includes. Any others are
/// parsed on top of it.
static StringRef entryHeader(const Command &C) {
  for (const StringRef Header :
       {"torch/extension.h", "torch/torch.h", "torch/all.h", "torch/script.h",
        "torch/nn.h", "torch/types.h", "ATen/ATen.h", "ATen/Functions.h",
        "ATen/TensorIndexing.h", "ATen/Tensor.h", "ATen/core/Tensor.h",
        "ATen/core/TensorBody.h"})
    if (llvm::is_contained(C.TorchHeaders, Header))
      return Header;
  return {};
}

/// `C` without what differs from file to file and means nothing to LibTorch.
static Command sharedPart(const Command &C) {
  Command Shared = C;
  Shared.Forced.clear();
  Shared.Generated.clear();
  llvm::erase_if(Shared.Macros, [](StringRef Flag) {
    return !isLibraryMacro(macroName(Flag));
  });
  llvm::erase_if(Shared.Includes, [](const IncludeDir &Dir) {
    return Dir.Flag == "-iquote" ||
           llvm::none_of(
               std::initializer_list<StringRef>{
                   "ATen/ATen.h", "torch/torch.h", "fmt/format.h",
                   "pybind11/pybind11.h", "Python.h", "glog/logging.h",
                   "gflags/gflags.h", "cuda.h", "thrust/complex.h", "stdlib.h",
                   "cstdlib"},
               [&](StringRef Header) {
                 return exists(Dir.Path + "/" + Header);
               });
  });
  return Shared;
}

std::string Preamble::family(const Command &C) {
  std::vector<std::string> Parts = sharedPart(C).identity();
  Parts.push_back(entryHeader(C).str());
  return Cache::nameFor(Parts, "");
}

bool Preamble::mentions(StringRef Identifier) const {
  const ArrayRef Hashes(
      reinterpret_cast<const uint64_t *>(Identifiers->getBufferStart()),
      Identifiers->getBufferSize() / sizeof(uint64_t));
  return llvm::binary_search(Hashes, hashContents(Identifier));
}

/// Stores a manifest with no payload, which stands until a header that the
/// build read, or looked for, changes.
static std::optional<Entry> rememberFailure(const Invocation &Run,
                                            Entry Manifest,
                                            const std::string &Name,
                                            const Cache &Store) {
  llvm::append_range(Manifest.Dependencies, Run.searches());
  Store.store(Name + ".preamble", Manifest);
  return Manifest;
}

static std::optional<Entry> build(Invocation Run, const OperatorHeaders &Wanted,
                                  const std::string &Name, const Cache &Store) {
  Entry Manifest;
  std::vector<uint64_t> Identifiers;
  HeaderList Omitted;
  Run.Rewrite = [&](StringRef Path, StringRef Text) {
    return Wanted.thin(Path, Text, Omitted);
  };
  for (int Round = 0;; ++Round) {
    TextDiagnosticBuffer Errors;
    if (Run.run(std::make_unique<BuildAction>(Store.path(Name + ".pch"), Store,
                                              Manifest, Identifiers),
                Errors))
      break;
    OperatorHeaders Missed;
    for (const auto &[Where, Message] :
         llvm::make_range(Errors.err_begin(), Errors.err_end()))
      Missed.wantNamedIn(Message);
    // An error in no header, such as a full disk, may not happen again.
    if (none_of(llvm::make_range(Errors.err_begin(), Errors.err_end()),
                [](const auto &Error) { return Error.first.isValid(); }))
      return std::nullopt;
    if (Round > 0 || Missed.includes(Omitted).empty())
      return rememberFailure(Run, std::move(Manifest), Name, Store);
    // An error may hide others, so the second build leaves nothing out.
    Run.Rewrite = nullptr;
    Manifest = {};
    Identifiers.clear();
    Omitted.clear();
  }
  for (const StringRef Header : Omitted)
    Identifiers.push_back(hashContents(OperatorHeaders::nameOf(Header)));
  llvm::sort(Identifiers);
  if (llvm::Error E = llvm::writeToOutput(
          Store.path(Name + ".names"), [&](raw_ostream &OS) {
            OS.write(reinterpret_cast<const char *>(Identifiers.data()),
                     Identifiers.size() * sizeof(uint64_t));
            return llvm::Error::success();
          })) {
    llvm::consumeError(std::move(E));
    return std::nullopt;
  }
  // The payload's first line stands for the headers' contents in the entries
  // that use this.
  uint64_t Digest = 0;
  for (const Dependency &D : Manifest.Dependencies)
    Digest += hashContents(D.Path + std::to_string(D.Hash));
  llvm::append_range(Manifest.Dependencies, Run.searches());
  Manifest.Payload = std::to_string(Digest) + "\n" + llvm::join(Omitted, "\n");
  for (const char *Extension : {".pch", ".names"})
    Manifest.Dependencies.push_back(Store.snapshot(Name + Extension));
  Store.store(Name + ".preamble", Manifest);
  return Manifest;
}

std::optional<Preamble>
Preamble::obtain(const Command &C, ArrayRef<EarlyMacro> Early, Cache &Store) {
  if (entryHeader(C).empty())
    return std::nullopt;
  Preamble P;
  OperatorHeaders Wanted = OperatorHeaders::essential();
  for (const EarlyMacro &Macro : Early) {
    P.Text += Macro.Directive + "\n";
    Wanted.want(Macro.Name);
  }
  P.Text += "#include <" + entryHeader(C).str() + ">\n";
  // The file defines them again when it gets there.
  for (const EarlyMacro &Macro : Early)
    P.Text += "#undef " + Macro.Name + "\n";

  const Command Shared = sharedPart(C);
  Invocation Run{
      Shared.arguments(), C.Directory, {{PreambleSource.str(), P.Text}}};
  std::vector<std::string> Parts = Shared.identity();
  Parts.push_back(P.Text);
  Run.Arguments.push_back(PreambleSource.str());
  const std::string Name = Cache::nameFor(Parts, "");
  std::optional<Entry> Manifest = Store.load(Name + ".preamble");
  if (!Manifest)
    Store.exclusively(Name, [&] {
      if (!(Manifest = Store.load(Name + ".preamble")))
        Manifest = build(Run, Wanted, Name, Store);
    });
  auto Identifiers =
      llvm::MemoryBuffer::getFile(Store.path(Name + ".names"), false, false);
  if (!Manifest || Manifest->Payload.empty() || !Identifiers)
    return std::nullopt;
  P.Path = Store.path(Name + ".pch");
  P.Manifest = {Name + ".preamble", hashContents(Manifest->Payload), 0};
  for (const StringRef Line :
       llvm::drop_begin(llvm::split(Manifest->Payload, '\n')))
    if (!Line.empty())
      P.Omitted.push_back(Line.str());
  P.Identifiers = std::move(*Identifiers);
  return P;
}

} // namespace torchtidy::driver
