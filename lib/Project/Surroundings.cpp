//===- Surroundings.cpp - What is read along with named files -------------===//

#include "Linkage.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy::driver {

Error Project::addContext(ArrayRef<std::string> Files, const Database *DB) {
  // What is wrong with these is for a run on them to say.
  const std::vector<std::string> OldProblems = Problems, OldWarnings = Warnings;
  const size_t FirstCommand = Commands.size(), FirstOther = Others.size();
  for (const std::string &File : Files)
    if (Error E = addFile(File, DB, /*Named=*/false))
      return E;
  for (Command &C : drop_begin(Commands, FirstCommand))
    C.IsContext = true;
  for (Command &C : drop_begin(Others, FirstOther))
    C.IsContext = true;
  Problems = OldProblems;
  Warnings = OldWarnings;
  return Error::success();
}

/// Has the commands that include `Header` answer for it, and returns their
/// files.
static std::vector<std::string> assign(const std::string &Header,
                                       MutableArrayRef<Command> Commands,
                                       IncludeScanner &Scanner) {
  const std::string Real = realPath(Header);
  std::vector<std::string> Files;
  for (Command &C : Commands) {
    const IncludeScanner::Closure Reached = Scanner.closure(C);
    for (const StringRef Path : Reached.Headers.keys())
      if (realPath(Path) == Real) {
        C.AnswersFor.push_back(Path.str());
        Files.push_back(C.File);
      }
  }
  return Files;
}

/// Whether `C` comes to `Header` through no `#if`.
static bool surelyIncludes(const Command &C, StringRef Header,
                           IncludeScanner &Scanner) {
  const IncludeScanner::Closure Reached = Scanner.closure(C);
  SetVector<StringRef> Sure(C.Forced.begin(), C.Forced.end());
  Sure.insert(C.File);
  for (size_t I = 0; I < Sure.size(); ++I)
    for (const IncludeScanner::Directive &D : Scanner.read(Sure[I]).Directives)
      for (const StringRef Path : Reached.Headers.keys())
        if (!D.IsConditional && mayName(D.Spelling, Path))
          Sure.insert(Path);
  const std::string Real = realPath(Header);
  return any_of(Sure, [&](StringRef Path) { return realPath(Path) == Real; });
}

bool Project::mayHoldTensors(const std::string &Header, const Database *DB) {
  Command C = commandsFor(Header, DB).front();
  const Survey S = survey(C, DB, /*Named=*/true);
  // A template may be given a tensor, and a launcher needs none.
  bool IsGeneric = false;
  forEachToken(readFile(Header),
               [&](const RawToken &T) { IsGeneric |= T == "template"; });
  return S.Relevant || S.HasTensor || IsGeneric || isFragment(Header) ||
         isCudaFile(Header);
}

Error Project::addSurroundings(ArrayRef<std::string> Named,
                               const Database *DB) {
  Linkage Links(treeAt(Root));
  std::vector<std::string> Seeds;
  for (const std::string &File : Named) {
    if (!isSourceFile(File)) {
      std::vector<std::string> Includers;
      if (Scanner.read(File).Unreadable.empty() && mayHoldTensors(File, DB)) {
        if (Error E = addContext(Links.includers(File), DB))
          return E;
        Includers = assign(File, Commands, Scanner);
      }
      append_range(Seeds, Includers);
      // The header is read with their flags.
      for (const Command &C : Commands)
        if (is_contained(Includers, C.File))
          for (const std::string &Why : C.Unread)
            addOnce(Problems, Why);
      // A header that every includer may leave out is also parsed alone.
      if (any_of(Commands, [&](const Command &C) {
            return is_contained(Includers, C.File) &&
                   (isFragment(File) || surelyIncludes(C, File, Scanner));
          }))
        continue;
      if (Error E = addFile(File, DB, /*Named=*/true))
        return E;
    }
    // A launcher has findings though it knows nothing of LibTorch.
    if (!isCudaFile(File) &&
        none_of(Commands, [&](const Command &C) { return C.File == File; }))
      continue;
    Seeds.push_back(File);
    // The findings in its headers are reported too, whoever causes them.
    append_range(Seeds, Links.fellows(File, [&](const std::string &Header) {
      return mayHoldTensors(Header, DB);
    }));
  }
  return addContext(Links.around(Seeds), DB);
}

} // namespace torchtidy::driver
