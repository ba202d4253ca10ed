//===- Doctor.cpp - Showing what a run would use --------------------------===//

#include "Account/Configurations.h"
#include "Session.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/Parse/Cache.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Project/Resources.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace torchtidy {
using namespace driver;

namespace {

struct Checklist {
  void found(StringRef Topic, const Twine &Text) { line("ok", Topic, Text); }
  void advise(StringRef Topic, const Twine &Text) { line("note", Topic, Text); }
  void missing(StringRef Topic, const Twine &Text) {
    line("missing", Topic, Text);
    Status = Incomplete;
  }
  static void line(StringRef Mark, StringRef Topic, const Twine &Text) {
    outs() << formatv("{0,-8}{1,-18}", Mark, Topic) << Text << '\n';
  }

  int Status = Clean;
};

void examineTools(const Options &Opts, Checklist &List) {
  const std::string Resources = clangResourceDir();
  if (sys::fs::exists(Resources + "/include/stddef.h"))
    List.found("Clang",
               LLVM_VERSION_STRING ", with its headers in " + Resources);
  else
    List.missing("Clang", "its headers are not in " + Resources +
                              "; install libclang-common-" +
                              Twine(LLVM_VERSION_MAJOR) + "-dev");
  for (const char *Part :
       {"/lib/libtorch-tidy.so", "/lib/libtorch-tidy-stub.so"})
    if (const std::string Path = installationPrefix() + Part;
        !sys::fs::exists(Path))
      List.advise("installation",
                  Path + " is missing; the plugin and 'run' need its folder");
  if (!fallbackSysroot().empty())
    List.advise("C++ library",
                "this machine has no headers for it, so those in " +
                    fallbackSysroot() + " are used");
  const std::string Tidy = "clang-tidy-" + std::to_string(LLVM_VERSION_MAJOR);
  if (const auto Path = sys::findProgramByName(Tidy))
    List.found("clang-tidy", *Path + " can load the plugin");
  else
    List.advise("clang-tidy", "the plugin loads only into " + Tidy +
                                  ", which is not on the path");
  List.found("cache", Opts.NoCache ? "not used" : Cache::folderFor(Opts));
}

void examineCoverage(const Results &All, Checklist &List) {
  const Account &Tensors = All.Tensors;
  const auto Tell = [&](StringRef Topic, const Twine &Text) {
    List.advise(Topic, printable(Text.str()));
  };
  const auto At = [](StringRef Function, const LineRange &Lines) {
    return formatv("'{0}' ({1}:{2})", Function, displayPath(Lines.File),
                   Lines.First)
        .str();
  };
  for (const AbsentLibrary &L : Tensors.Absent)
    Tell("absent library", L.Name + ", in " + countOf(L.Files.size(), "file") +
                               ": " + join(L.Headers, ", ") +
                               (L.HasStandIns ? "; stand-ins are used" : ""));
  for (const std::string &Flags : Tensors.Configurations)
    List.found("also analysed", printable("with " + Flags));
  for (const InactiveCode &Code : Tensors.Inactive)
    Tell("inactive code", At(Code.Function, Code.Lines) + ", under " +
                              Code.Condition + ": " + Code.Reason);
  for (const FileReport &R : All.Files) {
    if (R.Covered != Coverage::Whole)
      Tell("file", displayPath(R.File) + " " +
                       (R.hasGap() ? R.gap() : "is not checked"));
    for (const std::string &Reason : R.Reasons)
      Tell("  reason", Reason);
    for (const StringRef Note : drop_begin(R.Notes, R.HeaderNotes))
      Tell("other error", Note);
  }
  for (const SkippedCode &Code : Tensors.Unread)
    Tell("unread function", At(Code.Function, Code.Lines) + ": " + Code.Reason);
  if (!All.Files.empty())
    Checklist::line(Tensors.Unread.empty() ? "ok" : "note", "tensor functions",
                    Twine(Tensors.Read) + " of " +
                        Twine(Tensors.Read + Tensors.Unread.size()) +
                        " are read");
  if (!Tensors.Advice.empty())
    Tell("to read more", Tensors.Advice);
}

void examineProject(const Options &Opts, Checklist &List) {
  Session Run(Opts);
  Configuration &Config = Run.Config;
  Project Files(Opts, Config.flagsByFile());
  if (Error E = Files.plan())
    return List.missing("project", toString(std::move(E)));
  // With no source to go by, show what a first one would get.
  if (Files.Torches.empty()) {
    const std::string Here =
        absolutePath(Opts.Paths.empty() ? "." : Opts.Paths.front());
    Expected<TorchInstall> Torch = Opts.Torch.empty()
                                       ? findTorch(usualBuildDirs(Here), {})
                                       : *torchAt(Opts.Torch, "--torch");
    if (Torch)
      Files.Torches.try_emplace(Torch->Include, *Torch);
    else
      List.missing("LibTorch", toString(Torch.takeError()));
  }
  for (const auto &[Include, Torch] : Files.Torches)
    List.found("LibTorch", Torch.Version.getAsString() + " in " + Include +
                               ", from " + Torch.Source);
  for (const Database *DB : Files.Databases) {
    std::string Text = DB->path();
    for (const BuildMachine::Move &M : DB->machine().Moves)
      Text += ", with " + M.From + "/ read as " + M.To + "/";
    List.found("compile database", Text);
  }
  for (const std::string &Warning : Files.Warnings)
    List.advise("project", Warning);
  StringSet<> Shown, Analysed;
  for (const Command &C : Files.Commands) {
    if (C.Supporting || (C.IsContext && C.AnswersFor.empty()))
      continue;
    Analysed.insert(C.File);
    const bool IsCuda = C.isCuda();
    if (!C.Problem.empty()) {
      if (Shown.insert(C.Problem).second)
        List.missing(IsCuda && lacksNamedToolkit(C) ? "CUDA toolkit"
                                                    : "sources",
                     C.Problem);
    } else if (IsCuda && !isHip(C)) {
      const std::string Toolkit =
          cudaToolkitFor(C).value_or("none; built-in headers stand in for it");
      if (Shown.insert(Toolkit).second)
        List.found("CUDA toolkit", Toolkit);
    }
  }
  if (Files.Commands.empty())
    List.advise("sources", "no C++ file here uses LibTorch");
  else
    List.found("sources", Twine(Analysed.size()) + " to analyse");
  if (Files.InferredCount && !Opts.Flags)
    List.advise("compile database",
                "flags are inferred for " + Twine(Files.InferredCount) +
                    " of them; for exact ones, configure with "
                    "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  for (const std::string &Problem : Files.Problems)
    List.missing("sources", Problem);
  Config.printWarnings(errs());
  if (Error E = Config.takeErrors())
    return List.missing("configuration", toString(std::move(E)));
  Expected<std::unique_ptr<Cache>> Store = Cache::open(Opts);
  if (!Store)
    return List.missing("cache", toString(Store.takeError()));
  Configurations Plan(Files, Config, Run.Text);
  Run.parse(Files, Plan, **Store);
  examineCoverage(Run.review(Store->get()), List);
  if (Error E = Config.takeErrors())
    List.missing("configuration", toString(std::move(E)));
}

} // namespace

int doctorCommand(ArrayRef<const char *> Args) {
  Expected<Options> Opts = parseOptions(Args);
  if (!Opts)
    return fail(Opts.takeError());
  Checklist List;
  examineTools(*Opts, List);
  examineProject(*Opts, List);
  return List.Status;
}

} // namespace torchtidy
