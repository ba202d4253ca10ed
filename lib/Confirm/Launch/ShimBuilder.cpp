//===- ShimBuilder.cpp - Compile the shim for one LibTorch ----------------===//
//
// lib/Runtime/Shim/Shim.cmake builds the same sources as a library to link.
//
//===----------------------------------------------------------------------===//

#include "ShimBuilder.h"
#include "Installation.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

#include <future>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

using Words = std::vector<std::string>;

constexpr StringLiteral ShimName = "/libtorch-tidy-shim.so";
constexpr size_t QuotedLogLines = 20;

Words entriesOf(const Twine &Folder) {
  Words Paths;
  std::error_code Error;
  for (sys::fs::directory_iterator It(Folder, Error), End; !Error && It != End;
       It.increment(Error))
    Paths.push_back(It->path());
  sort(Paths);
  return Paths;
}

Expected<Words> findCompiler(const TorchBuild &Torch) {
  for (const char *Variable : {"LIBTORCH_TIDY_CXX", "CXX"}) {
    std::string Value = sys::Process::GetEnv(Variable).value_or("");
    // It may start with a launcher, such as ccache.
    SmallVector<StringRef> Parts;
    SplitString(Value, Parts);
    if (Parts.empty())
      continue;
    ErrorOr<std::string> Path = sys::findProgramByName(Parts[0]);
    if (!Path || !sys::fs::can_execute(*Path))
      return createStringError("the compiler '" + Parts[0] + "', named by " +
                               Variable + ", was not found");
    Words Command(Parts.begin(), Parts.end());
    Command[0] = *Path;
    return Command;
  }
  for (StringRef Name : {"c++", "g++", "clang++"})
    if (!Torch.UsesLibcxx || Name == "clang++")
      if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
        return Words{*Path};
  return createStringError(
      "the runtime has to be compiled for this LibTorch, "
      "and there is no C++ compiler; install one or set CXX");
}

/// Empty if the headers are not all there.
Words findCudaIncludes(const TorchBuild &Torch) {
  // A wheel's own headers match it best, but it keeps `crt` in another package.
  Words Folders;
  for (const char *Parent : {"/../nvidia", "/targets"})
    for (const std::string &Package : entriesOf(Torch.Prefix + Parent))
      Folders.push_back(Package + "/include");
  Folders.push_back(Torch.Prefix + "/../triton/backends/nvidia/include");
  if (auto Home = sys::Process::GetEnv("CUDA_HOME"))
    Folders.push_back(*Home + "/include");
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Folders.push_back(sys::path::parent_path(canonicalPath(*Nvcc)).str() +
                      "/../include");
  Folders.emplace_back("/usr/local/cuda/include");

  Words Flags;
  for (const char *Header : {"/cuda_runtime_api.h", "/crt/host_defines.h"}) {
    auto It =
        find_if(Folders, [&](auto &F) { return sys::fs::exists(F + Header); });
    if (It == Folders.end())
      return {};
    append_range(Flags, Words{"-idirafter", *It});
  }
  return Flags;
}

/// Runs `Command`, and on failure returns the start of what it printed.
std::optional<std::string> execute(const Words &Command,
                                   const std::string &Log) {
  std::vector<StringRef> Args(Command.begin(), Command.end());
  std::optional<StringRef> Redirects[] = {StringRef(), Log, Log};
  std::string Why;
  if (sys::ExecuteAndWait(Args[0], Args, std::nullopt, Redirects, 0, 0, &Why) ==
      0)
    return std::nullopt;
  SmallVector<StringRef> Lines;
  auto Output = MemoryBuffer::getFile(Log);
  if (Output)
    (*Output)->getBuffer().split(Lines, '\n', -1, /*KeepEmpty=*/false);
  Lines.truncate(std::min(Lines.size(), QuotedLogLines));
  return Command[0] + " failed" + (Why.empty() ? "" : ": " + Why) + "\n" +
         join(Lines, "\n");
}

/// Lists the autograd nodes that `Header` declares and their saved tensors, for
/// NodeContents.cpp.
std::string nodeTable(StringRef Header) {
  std::string Table;
  std::string Node;
  for (StringRef Line : split(Header, '\n')) {
    if (Line.contains(" : public ") &&
        Line.consume_front("struct TORCH_API ")) {
      Node = Line.split(' ').first.str();
      Table += "NODE(" + Node + ")\n";
    } else if (Line.starts_with("};")) {
      Node.clear();
    }
    for (const auto &[Type, Kind] :
         {std::pair("  SavedVariable ", "Tensor"),
          std::pair("  std::vector<SavedVariable> ", "TensorList")})
      if (!Node.empty() && Line.consume_front(Type))
        Table += "SAVED(" + Node + ", " + Kind + ", " +
                 Line.split(';').first.str() + ")\n";
  }
  return Table;
}

class Builder {
public:
  Builder(const TorchBuild &Torch, const std::string &Share, Words CudaIncludes)
      : Torch(Torch), Share(Share), Sources(Share + "/lib/Runtime/Shim"),
        CudaIncludes(std::move(CudaIncludes)) {}

  /// Changes with anything that makes a shim unfit, but not with the compiler
  /// or with where LibTorch is installed.
  std::string cacheKey() const {
    std::string Text = Torch.Identity + join(abiFlags(), " ");
    for (const std::string &Folder :
         {Sources, Share + "/include/libtorch-tidy/Runtime"})
      for (const std::string &Path : entriesOf(Folder))
        if (auto Buffer = MemoryBuffer::getFile(Path))
          Text += (*Buffer)->getBuffer();
    return Torch.Version + (CudaIncludes.empty() ? "-" : "-cuda-") +
           utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, /*Width=*/16);
  }

  /// Leaves the shim in the folder `Work`.
  Error build(const std::string &Work) const {
    Words Compiler;
    if (Error E = findCompiler(Torch).moveInto(Compiler))
      return E;
    append_range(Compiler, abiFlags());
    if (Error E = generate(Work))
      return E;

    Words Link = Compiler;
    append_range(Link,
                 Words{"-shared", "-pthread", "-o", Work + ShimName.str()});
    std::vector<std::future<std::optional<std::string>>> Jobs;
    auto Compile = [&](const std::string &Source, const Words &Extra) {
      std::string Object = Work + "/" + sys::path::stem(Source).str() + ".o";
      Words Command = Compiler;
      append_range(Command, compileFlags(Work));
      append_range(Command, Extra);
      append_range(Command, Words{"-c", Source, "-o", Object});
      Jobs.push_back(
          std::async(std::launch::async, execute, Command, Object + ".log"));
      Link.push_back(Object);
    };
    Compile(Work + "/Shim.cpp", {"-O2"});
    Compile(Sources + "/NodeContents.cpp", {"-O1", "-fno-access-control"});
    Words Libraries{"/libtorch_cpu.so", "/libc10.so"};
    if (!CudaIncludes.empty()) {
      Compile(Sources + "/CudaHooks.cpp", CudaIncludes);
      Libraries.emplace_back("/libc10_cuda.so");
    }
    for (const std::string &Library : Libraries)
      Link.push_back(Torch.LibraryFolder + Library);
    Link.emplace_back("-ldl");

    std::optional<std::string> Failure;
    for (auto &Job : Jobs)
      if (std::optional<std::string> Output = Job.get(); !Failure)
        Failure = Output;
    if (!Failure)
      Failure = execute(Link, Work + "/link.log");
    if (Failure)
      return createStringError("the runtime did not compile against LibTorch " +
                               Torch.Version + ": " + *Failure);
    return Error::success();
  }

private:
  Words abiFlags() const {
    return {"-std=c++" + utostr(Torch.Standard),
            Torch.UsesLibcxx
                ? "-stdlib=libc++"
                : "-D_GLIBCXX_USE_CXX11_ABI=" + utostr(Torch.UsesNewAbi)};
  }

  Words compileFlags(const std::string &Work) const {
    // LibTorch's structures change layout without NDEBUG.
    return {"-DNDEBUG",
            "-fPIC",
            "-fsized-deallocation",
            "-fvisibility=hidden",
            "-fvisibility-inlines-hidden",
            "-pthread",
            "-w",
            "-I" + Work,
            "-I" + Share + "/include",
            "-I" + Torch.Prefix + "/include",
            "-I" + Torch.Prefix + "/include/torch/csrc/api/include"};
  }

  /// Writes the table of nodes, and one file that includes the ordinary
  /// sources, because parsing LibTorch's headers is most of the work.
  Error generate(const std::string &Work) const {
    const std::string Nodes =
        Torch.Prefix + "/include/torch/csrc/autograd/generated/Functions.h";
    Expected<std::string> Header = readInput(Nodes);
    if (!Header)
      return createFileError(Nodes, Header.takeError());
    if (Error E = writeFile(Work + "/NodeTable.inc", nodeTable(*Header)))
      return E;
    return writeToOutput(Work + "/Shim.cpp", [&](raw_ostream &OS) {
      for (StringRef Path : entriesOf(Sources))
        if (Path.ends_with(".cpp") && !Path.ends_with("/NodeContents.cpp") &&
            !Path.ends_with("/CudaHooks.cpp"))
          OS << "#include \"" << Path << "\"\n";
      return Error::success();
    });
  }

  const TorchBuild &Torch;
  std::string Share;
  std::string Sources;
  Words CudaIncludes;
};

} // namespace

Expected<std::string> shimFor(const TorchBuild &Torch, bool WithCuda) {
  std::string Share;
  std::string Cache;
  if (Error E = installedFile("share/libtorch-tidy").moveInto(Share))
    return E;
  if (Error E = cacheFolder("shim").moveInto(Cache))
    return E;
  Words CudaIncludes = WithCuda ? findCudaIncludes(Torch) : Words();
  if (WithCuda && CudaIncludes.empty())
    say("warning: CUDA's headers were not found, so indices on a GPU are not "
        "checked and its allocator is not reported; set CUDA_HOME");

  Builder B(Torch, Share, std::move(CudaIncludes));
  std::string Folder = Cache + "/" + B.cacheKey();
  std::string Shim = Folder + ShimName.str();
  if (sys::fs::exists(Shim))
    return Shim;

  // Every rank of a job gets here at once. Where locks do not work they all
  // compile, which the rename below makes harmless.
  std::string Work = Folder + "/build-" + utostr(sys::Process::getProcessId());
  std::error_code Failed = sys::fs::create_directories(Work);
  if (Failed)
    return createFileError(Work, Failed);
  raw_fd_ostream LockFile(Folder + "/lock", Failed, sys::fs::OF_Append);
  auto Lock = Failed ? std::nullopt : expectedToOptional(LockFile.lock());
  Error Result = Error::success();
  if (!Result && !sys::fs::exists(Shim)) {
    say("compiling the runtime for LibTorch " + Torch.Version + " in '" +
        Torch.Prefix + "'; this takes about a minute, once");
    Result = B.build(Work);
    if (!Result)
      Result = errorCodeToError(sys::fs::rename(Work + ShimName, Shim));
  }
  std::ignore = sys::fs::remove_directories(Work);
  if (Result)
    return Result;
  return Shim;
}

} // namespace torchtidy::confirm
