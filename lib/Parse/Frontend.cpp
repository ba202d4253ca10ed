//===- Frontend.cpp - Running Clang, with less to do ----------------------===//

#include "Frontend.h"
#include "SpareHeaders.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "libtorch-tidy/Support/Unsaved.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace torchtidy::driver {

bool LibraryPruner::isLibrary(const Decl *D) const {
  const SourceManager &SM = Analyser->getSourceManager();
  return D->isFromASTFile() ||
         SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation()));
}

bool LibraryPruner::shouldSkipFunctionBody(Decl *D) {
  const FunctionDecl *F = D->getAsFunction();
  const bool OnDevice =
      F && (F->hasAttr<CUDAGlobalAttr>() ||
            (F->hasAttr<CUDADeviceAttr>() && !F->hasAttr<CUDAHostAttr>()));
  return OnDevice || (isLibrary(D) && !D->isTemplated());
}

bool LibraryPruner::leadsToUserTemplate(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &A) {
    if (A.getKind() == TemplateArgument::Pack)
      return leadsToUserTemplate(A.pack_elements());
    if (A.getKind() == TemplateArgument::Template) {
      const TemplateDecl *Template = A.getAsTemplate().getAsTemplateDecl();
      return Template && !isLibrary(Template);
    }
    return A.getKind() == TemplateArgument::Type &&
           leadsToUserTemplate(A.getAsType());
  });
}

bool LibraryPruner::leadsToUserTemplate(QualType T) {
  const Type *Plain = T.getNonReferenceType().getCanonicalType().getTypePtr();
  while (Plain->isPointerType() || Plain->isArrayType())
    Plain = Plain->getPointeeOrArrayElementType();
  const CXXRecordDecl *Record = Plain->getAsCXXRecordDecl();
  if (!Record)
    return false;
  if (const auto [It, New] = Known.try_emplace(Record, false); !New)
    return It->second;
  // A class that is not complete yet may turn out to be anything.
  if (!isLibrary(Record) && !Record->isCompleteDefinition()) {
    Known.erase(Record);
    return true;
  }
  const bool Leads = leadsToUserTemplate(Record);
  return Known[Record] = Leads;
}

bool LibraryPruner::leadsToUserTemplate(const CXXRecordDecl *Record) {
  if (isLibrary(Record)) {
    for (const DeclContext *C = Record; C; C = C->getParent()) {
      if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(C);
          Instance &&
          leadsToUserTemplate(Instance->getTemplateArgs().asArray()))
        return true;
      if (const auto *F = dyn_cast<FunctionDecl>(C);
          F && F->getTemplateSpecializationArgs() &&
          leadsToUserTemplate(F->getTemplateSpecializationArgs()->asArray()))
        return true;
    }
    return false;
  }
  if (Record->isLambda())
    return Record->isGenericLambda();
  // An implicit constructor, which the library may be first to need, calls
  // those of bases and members.
  return Record->getTemplateInstantiationPattern() ||
         llvm::any_of(Record->decls(),
                      [](const Decl *D) {
                        return isa<FunctionTemplateDecl>(D) && !D->isImplicit();
                      }) ||
         llvm::any_of(
             Record->bases(),
             [&](const auto &B) { return leadsToUserTemplate(B.getType()); }) ||
         llvm::any_of(Record->fields(), [&](const auto *F) {
           return leadsToUserTemplate(F->getType());
         });
}

void LibraryPruner::HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) {
  auto &Pending = Analyser->PendingInstantiations;
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  if (Pending.empty() || Pending.back().first != F || !Pattern ||
      !isLibrary(Pattern))
    return;
  const TemplateArgumentList *Arguments = F->getTemplateSpecializationArgs();
  const auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
  if ((Arguments && leadsToUserTemplate(Arguments->asArray())) ||
      (Class && leadsToUserTemplate(Class)))
    return;
  Pending.pop_back();
  // Or Clang would complain that a function of a local type is never defined.
  F->setHasSkippedBody();
}

namespace {

/// A header that appears where Clang once looked in vain changes the parse. So
/// does another GCC, among which Clang finds its standard library by listing.
class SearchRecorder : public llvm::vfs::ProxyFileSystem {
public:
  SearchRecorder(IntrusiveRefCntPtr<FileSystem> Base,
                 std::map<std::string, uint64_t> &Searched)
      : ProxyFileSystem(std::move(Base)), Searched(Searched) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
    return noteIfAbsent(Path, ProxyFileSystem::status(Path));
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    return noteIfAbsent(Path, ProxyFileSystem::openFileForRead(Path));
  }

  llvm::vfs::directory_iterator dir_begin(const Twine &Dir,
                                          std::error_code &Failure) override {
    const std::string Listing = whole(Dir) + "/";
    Searched[Listing] = hashPath(Listing);
    return ProxyFileSystem::dir_begin(Dir, Failure);
  }

private:
  std::string whole(const Twine &Path) const {
    SmallString<256> Whole;
    Path.toVector(Whole);
    (void)!makeAbsolute(Whole);
    return Whole.str().str();
  }

  template <class Result>
  Result noteIfAbsent(const Twine &Path, Result Outcome) {
    if (Outcome.getError() == std::errc::no_such_file_or_directory ||
        Outcome.getError() == std::errc::not_a_directory)
      if (std::string Whole = whole(Path); !isInMemory(Whole))
        Searched[std::move(Whole)] = 0;
    return Outcome;
  }

  std::map<std::string, uint64_t> &Searched;
};

/// Shows an editor's texts in place of the files.
class UnsavedFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
    const std::string Real = admit(Path);
    if (Real.empty())
      return ProxyFileSystem::status(Path);
    return llvm::vfs::Status::copyWithNewName(*Texts.status(Real), Path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string Real = admit(Path);
    return Real.empty() ? ProxyFileSystem::openFileForRead(Path)
                        : llvm::vfs::File::getWithPath(
                              Texts.openFileForRead(Real), Path);
  }

private:
  /// Its name in `Texts`, or nothing if it is to be read from the disk.
  std::string admit(const Twine &Path) {
    SmallString<256> Whole;
    Path.toVector(Whole);
    const std::string *Text =
        makeAbsolute(Whole) ? nullptr : unsavedText(Whole);
    if (!Text)
      return "";
    // The file that a link leads to is the same file, as `#pragma once` asks.
    const std::string Real = resolvedPath(Whole);
    Texts.addFile(Real, 0, llvm::MemoryBuffer::getMemBuffer(*Text));
    return Real;
  }

  llvm::vfs::InMemoryFileSystem Texts;
};

class TestRecorder : public PPCallbacks {
public:
  TestRecorder(const FileManager &Files, std::vector<Dependency> &Into)
      : Files(Files), Into(Into) {}

  void HasInclude(SourceLocation, StringRef, bool, OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    note(File);
  }
  void HasEmbed(SourceLocation, StringRef, bool,
                OptionalFileEntryRef File) override {
    note(File);
  }

private:
  void note(OptionalFileEntryRef File) {
    if (!File || isInMemory(File->getName()))
      return;
    SmallString<256> Path(File->getName());
    Files.makeAbsolutePath(Path);
    Into.push_back({absolutePath(Path), hashPath(Path.str()), 0});
  }

  const FileManager &Files;
  std::vector<Dependency> &Into;
};

class LibraryMarker : public PPCallbacks {
public:
  LibraryMarker(SourceManager &SM, std::function<bool(FileEntryRef)> IsLibrary)
      : SM(SM), IsLibrary(std::move(IsLibrary)) {}

  void FileChanged(SourceLocation Loc, FileChangeReason Why,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    if (Why != EnterFile || SrcMgr::isSystem(Kind))
      return;
    // As `#pragma GCC system_header` would on the first line.
    if (const OptionalFileEntryRef File =
            SM.getFileEntryRefForID(SM.getFileID(Loc));
        File && IsLibrary(*File))
      SM.AddLineNote(Loc, /*LineNo=*/2, /*FilenameID=*/-1, false, false,
                     SrcMgr::C_System);
  }

private:
  SourceManager &SM;
  std::function<bool(FileEntryRef)> IsLibrary;
};

class RewritingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RewritingFileSystem(IntrusiveRefCntPtr<FileSystem> Base, Rewriter Rewrite)
      : ProxyFileSystem(std::move(Base)), Rewrite(std::move(Rewrite)) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Opened = ProxyFileSystem::openFileForRead(Path);
    if (!Opened || StringRef(Path.str()).ends_with(".pch"))
      return Opened;
    return std::make_unique<Source>(std::move(*Opened), Rewrite);
  }

private:
  struct Source : llvm::vfs::File {
    Source(std::unique_ptr<File> Real, const Rewriter &Rewrite)
        : Real(std::move(Real)), Rewrite(Rewrite) {}

    llvm::ErrorOr<llvm::vfs::Status> status() override {
      return Real->status();
    }
    std::error_code close() override { return Real->close(); }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
    getBuffer(const Twine &Name, int64_t Size, bool Terminated,
              bool Volatile) override {
      auto Buffer = Real->getBuffer(Name, Size, Terminated, Volatile);
      const std::optional<std::string> Changed =
          Buffer ? Rewrite(Name.str(), (*Buffer)->getBuffer()) : std::nullopt;
      if (!Changed)
        return Buffer;
      return llvm::MemoryBuffer::getMemBufferCopy(*Changed, Name);
    }

    std::unique_ptr<File> Real;
    const Rewriter &Rewrite;
  };

  Rewriter Rewrite;
};

/// As with PyTorch's wheel, where Python has no development package.
bool isPybindWithoutPython(ArrayRef<std::string> Arguments,
                           llvm::vfs::FileSystem &Disk) {
  std::vector<std::string> Folders{"/usr/include", "/usr/local/include"};
  for (const IncludeDir &Dir : Command().environmentIncludes())
    Folders.push_back(Dir.Path);
  for (const auto &[Flag, Value] : llvm::zip(Arguments, Arguments.drop_front()))
    if (llvm::is_contained({"-I", "-isystem", "-idirafter"}, Flag))
      Folders.push_back(Value);
  const auto Has = [&](StringRef Header) {
    return llvm::any_of(Folders, [&](StringRef Folder) {
      return static_cast<bool>(Disk.status(Folder + "/" + Header));
    });
  };
  return Has("pybind11/pybind11.h") && !Has("Python.h");
}

} // namespace

bool Invocation::run(std::unique_ptr<FrontendAction> Action,
                     DiagnosticConsumer &Diagnostics) {
  const auto InMemory =
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto &[Path, Text] : MemoryFiles)
    InMemory->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
      llvm::makeIntrusiveRefCnt<SearchRecorder>(
          llvm::makeIntrusiveRefCnt<UnsavedFileSystem>(
              llvm::vfs::createPhysicalFileSystem()),
          Searched);
  if (Rewrite)
    Disk = llvm::makeIntrusiveRefCnt<RewritingFileSystem>(Disk, Rewrite);
  std::vector<std::string> All = Arguments;
  All.insert(All.end(), {"-idirafter", SpareHeaders.str()});
  if (isPybindWithoutPython(Arguments, *Disk))
    All.insert(All.begin() + 1, {"-I", WithoutPython.str()});
  const bool IsHip = llvm::is_contained(Arguments, "-xhip");
  const bool IsCuda = IsHip || llvm::is_contained(Arguments, "-xcuda");
  if (IsCuda)
    All.insert(All.begin() + 1, {"-include", NvccOverloads.str()});
  if (IsCuda && llvm::is_contained(Arguments, NoToolkitFlag))
    All.insert(All.begin() + 1,
               {"-isystem", WithoutToolkit.str(), "-include",
                IsHip ? "hip/hip_runtime.h" : "cuda_runtime.h"});
  Disk = llvm::makeIntrusiveRefCnt<RewritingFileSystem>(
      Disk, [&](StringRef Path, StringRef Text) {
        std::optional<std::string> Changed = withCudaShim(Path, Text);
        // Shows Clang the launches that only nvcc accepts as ordinary ones.
        if (!Changed && IsCuda)
          Changed = closeUpLaunches(Text);
        if (Changed)
          Originals[hashContents(*Changed)] = hashContents(Text);
        return Changed;
      });
  const auto Overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Disk);
  Overlay->pushOverlay(spareHeaders());
  Overlay->pushOverlay(InMemory);
  // Every path is absolute, so a build folder that is gone does not matter.
  (void)!Overlay->setCurrentWorkingDirectory(Directory);
  const auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Overlay);
  tooling::ToolInvocation Tool(All, std::move(Action), Files.get());
  Tool.setDiagnosticConsumer(&Diagnostics);
  return Tool.run();
}

std::vector<Dependency> Invocation::searches() const {
  std::vector<Dependency> All;
  All.reserve(Searched.size());
  for (const auto &[Path, Hash] : Searched)
    All.push_back({Path, Hash, 0});
  return All;
}

bool isInMemory(StringRef Path) {
  return Path.starts_with(MemoryFolder) || Path.starts_with(SpareHeaders);
}

bool isStandIn(OptionalFileEntryRef Found, StringRef Includer) {
  return Found && Found->getName().starts_with(SpareHeaders) &&
         !isWholeStandIn(Found->getName()) && !isInMemory(Includer);
}

void recordTestedFiles(Preprocessor &PP, std::vector<Dependency> &Into) {
  PP.addPPCallbacks(std::make_unique<TestRecorder>(PP.getFileManager(), Into));
}

void takeForLibraries(Preprocessor &PP,
                      std::function<bool(FileEntryRef)> IsLibrary) {
  PP.addPPCallbacks(std::make_unique<LibraryMarker>(PP.getSourceManager(),
                                                    std::move(IsLibrary)));
}

void forEachFileRead(SourceManager &SM,
                     llvm::function_ref<void(StringRef, StringRef)> Visit) {
  for (const auto &[File, Contents] :
       llvm::make_range(SM.fileinfo_begin(), SM.fileinfo_end())) {
    SmallString<256> Path(File.getName());
    SM.getFileManager().makeAbsolutePath(Path);
    if (const auto Bytes = Contents->getBufferDataIfLoaded();
        Bytes && !isInMemory(Path))
      Visit(absolutePath(Path), *Bytes);
  }
}

} // namespace torchtidy::driver
