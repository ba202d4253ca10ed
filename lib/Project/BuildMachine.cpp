//===- BuildMachine.cpp - Where a compile database was written ------------===//

#include "libtorch-tidy/Project/BuildMachine.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using sys::fs::exists;

namespace torchtidy::driver {

/// Enough entries to tell, however large the database is.
static constexpr size_t SampleSize = 200;

bool isWindowsPath(StringRef Path) {
  return Path.starts_with("\\\\") ||
         (Path.size() > 2 && isAlpha(Path[0]) && Path[1] == ':' &&
          (Path[2] == '\\' || Path[2] == '/'));
}

static bool isAtOrBelow(StringRef Path, StringRef Dir) {
  return Path == Dir || isBelow(Path, Dir);
}

std::string BuildMachine::withSlashes(StringRef Path) const {
  return IsWindows
             ? sys::path::convert_to_slash(Path, sys::path::Style::windows)
             : Path.str();
}

std::string BuildMachine::resolve(StringRef Path, StringRef Directory) const {
  std::string Plain = withSlashes(Path);
  if (isWindowsPath(Plain)) {
    Plain[0] = toLower(Plain[0]);
    Plain.insert(0, "/");
  }
  return absolutePath(Plain, Directory);
}

std::string BuildMachine::locate(StringRef Path, StringRef Directory) const {
  std::string There = resolve(Path, Directory);
  if (!isWindowsPath(Path) && !sys::path::is_absolute(Path)) {
    // A build folder that moved by itself has other neighbours here.
    if (Moves.size() < 2 || !isAtOrBelow(Directory, Moves[1].To))
      return There;
    There = resolve(Path,
                    Moves[1].From + Directory.substr(Moves[1].To.size()).str());
  }
  for (const Move &M : Moves)
    if (isAtOrBelow(There, M.From)) {
      // A checkout at /usr or / does not take the system's folders with it.
      std::string Here = M.To + There.substr(M.From.size());
      if (exists(Here) || !exists(There))
        return Here;
    }
  return There;
}

/// The folder that holds all the folders in which the compiler ran.
static StringRef commonDirectory(ArrayRef<BuildMachine::Source> Sources) {
  StringRef Common = Sources.front().Directory;
  for (const BuildMachine::Source &S : Sources)
    while (!Common.empty() && !isAtOrBelow(S.Directory, Common))
      Common = sys::path::parent_path(Common);
  return Common;
}

void BuildMachine::findMoves(ArrayRef<Source> Sources,
                             ArrayRef<std::string> Candidates,
                             StringRef Build) {
  if (Sources.empty())
    return;
  // Generated and downloaded sources may outnumber the project's own, and need
  // not have come with the database.
  const StringRef BuildThere = commonDirectory(Sources);
  std::vector<StringRef> Inside, Outside, Sample;
  for (const Source &S : Sources)
    (isBelow(S.File, BuildThere) ? Inside : Outside).emplace_back(S.File);
  for (const std::vector<StringRef> *Files : {&Inside, &Outside})
    for (size_t I = 0; I < Files->size(); I += Files->size() / SampleSize + 1)
      Sample.push_back((*Files)[I]);

  std::map<std::pair<StringRef, StringRef>, size_t> Found;
  for (const StringRef File : Sample)
    for (size_t Cut = 0; Cut != StringRef::npos; Cut = File.find('/', Cut + 1))
      for (const StringRef To : Candidates)
        if (const StringRef From = File.take_front(Cut);
            From != To && exists(To + File.substr(Cut)))
          ++Found[{From, To}];

  // The most files; then the database where it was; then the longest paths.
  std::tuple<size_t, bool, int64_t> Best{0, false, 0};
  for (const auto &[Folders, Count] : Found) {
    const StringRef From = Folders.first, To = Folders.second;
    const size_t Listed = count_if(Sample, [&](StringRef File) {
      return isBelow(File, From) &&
             !(isBelow(BuildThere, From) && isBelow(File, BuildThere));
    });
    const std::tuple<size_t, bool, int64_t> Score{
        Count,
        isAtOrBelow(BuildThere, From) &&
            (To + BuildThere.substr(From.size())).str() == Build,
        -static_cast<int64_t>(From.size())};
    // Another project may have a main.cpp too.
    if (2 * Count >= Listed && Score > Best) {
      Best = Score;
      Moves = {{From.str(), To.str()}};
    }
  }
  if (!Moves.empty() && !isAtOrBelow(BuildThere, Moves[0].From) &&
      !isBelow(Moves[0].From, BuildThere))
    Moves.push_back({BuildThere.str(), Build.str()});
}

} // namespace torchtidy::driver
