//===- Frontend.h - Running Clang, with less to do --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_FRONTEND_H
#define LIBTORCH_TIDY_LIB_PARSE_FRONTEND_H

#include "libtorch-tidy/Parse/Cache.h"
#include "libtorch-tidy/Project/Command.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/SemaConsumer.h"
#include <map>

namespace torchtidy::driver {

/// Spares Clang the library code that the analysis never reads. It skips the
/// bodies of library functions, and instantiates a library template only if
/// that could instantiate one of the user's templates or generic lambdas.
class LibraryPruner : public clang::SemaConsumer {
public:
  void InitializeSema(clang::Sema &S) override { Analyser = &S; }
  bool shouldSkipFunctionBody(clang::Decl *D) override;
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *F) override;

private:
  bool isLibrary(const clang::Decl *D) const;
  bool leadsToUserTemplate(clang::QualType T);
  bool leadsToUserTemplate(const clang::CXXRecordDecl *Record);
  bool leadsToUserTemplate(llvm::ArrayRef<clang::TemplateArgument> Arguments);

  clang::Sema *Analyser = nullptr;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> Known;
};

/// Given a file's path and text, another text of the same size, or nothing.
using Rewriter =
    std::function<std::optional<std::string>(llvm::StringRef, llvm::StringRef)>;

struct Invocation {
  std::vector<std::string> Arguments;
  std::string Directory;
  /// The text of each file that exists only in memory, by its path. That is
  /// below `MemoryFolder`, unless the build would generate the file.
  std::map<std::string, std::string> MemoryFiles = {};
  /// Changes what Clang reads.
  Rewriter Rewrite = nullptr;
  /// Filled with the paths that Clang looked for in vain, and the folders that
  /// it listed, each with its `hashPath`.
  std::map<std::string, uint64_t> Searched = {};
  /// For a file that Clang saw changed, from that text's hash to the real one.
  llvm::DenseMap<uint64_t, uint64_t> Originals{0};

  bool run(std::unique_ptr<clang::FrontendAction> Action,
           clang::DiagnosticConsumer &Diagnostics);
  /// `Searched`, for an entry of the cache.
  std::vector<Dependency> searches() const;
};

/// Its files exist only in memory, so that a cache can move.
constexpr llvm::StringLiteral MemoryFolder = "/libtorch-tidy/";
constexpr llvm::StringLiteral PreambleSource = "/libtorch-tidy/preamble.h";
constexpr llvm::StringLiteral StandardSource = "/libtorch-tidy/standard.h";
constexpr llvm::StringLiteral LayerSources = "/libtorch-tidy/layer-";
constexpr llvm::StringLiteral OperatorsSource = "/libtorch-tidy/operators.h";

/// Whether `Path` is a stand-in or is below `MemoryFolder`. No result lists
/// such a file as a dependency.
bool isInMemory(llvm::StringRef Path);

/// Whether an include in `Includer` found only a stand-in for a part of a
/// library.
bool isStandIn(clang::OptionalFileEntryRef Found, llvm::StringRef Includer);

/// Adds each file that `__has_include` finds, since it may never be read.
void recordTestedFiles(clang::Preprocessor &PP, std::vector<Dependency> &Into);

/// Makes system headers of those that pass `IsLibrary`.
void takeForLibraries(clang::Preprocessor &PP,
                      std::function<bool(clang::FileEntryRef)> IsLibrary);

/// Calls `Visit` with the path and contents of each file that Clang has read.
void forEachFileRead(
    clang::SourceManager &SM,
    llvm::function_ref<void(llvm::StringRef, llvm::StringRef)> Visit);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_FRONTEND_H
