//===- Readings.cpp - What one unit made of the project's text ------------===//

#include "Readings.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

bool Reading::isActive(const Arm *A) const {
  return Entered && (!A || none_of(Inactive, [&](const ir::Span &S) {
           return S.Begin <= A->Begin && A->End <= S.End;
         }));
}

/// A header that is included twice is left out the second time, by its guard or
/// by what the first time defined.
static void forgetRepeats(const FileText &File, Reading &R) {
  erase_if(R.Inactive, [&](const ir::Span &S) {
    const auto First = partition_point(
        File.Code.Directives, [&](const std::vector<TextToken> &Line) {
          return File.offsetOf(Line[0]) < S.Begin;
        });
    if (First == File.Code.Directives.end())
      return true;
    const Arm *Opened = File.armOf(First->front());
    return !Opened || Opened->Directive.data() != First->data() ||
           any_of(make_second_range(R.Declarations), [&](const Marks &M) {
             return any_of(M.Lowered, [&](const ir::Node *N) {
               return S.Begin < N->Where.Begin && N->Where.End < S.End;
             });
           });
  });
}

Readings readingsOf(const Input &In, ArrayRef<analysis::Skipped> Skipped,
                    ProjectText &Text) {
  const ir::Node &Root = *In.Unit->Root;
  Readings All;
  All[&Text.file(In.file())].Entered = true;
  StringSet<> Names;
  for (const std::string &Header : In.Headers) {
    All[&Text.file(Header)];
    Names.insert(sys::path::filename(Header));
  }
  const OwnFiles IsOwn(In.file());
  for (const std::string &Path : In.Reads)
    if (Names.contains(sys::path::filename(Path)) && sys::fs::exists(Path))
      if (const auto Known = All.find(&Text.file(Path)); Known != All.end())
        Known->second.Entered = true;

  // A macro may have named a header, so that only the unit knows of it.
  StringMap<const FileText *> Files{{In.file(), All.front().first}};
  const auto FileOf = [&](const ir::Span &Where) {
    const auto [It, New] = Files.try_emplace(Where.File);
    if (New && !Where.File.empty() && IsOwn(Where.File))
      All[It->second = &Text.file(Where.File)].Entered = true;
    return It->second;
  };
  const auto MarksAt = [&](const FileText *File, const ir::Span &Where) {
    const TextDeclaration *D =
        File ? File->declarationAt(Where.Begin) : nullptr;
    return D ? &All[File].Declarations[D] : nullptr;
  };
  // Tensor code that is known to be lost counts in a library's copy too.
  const auto FileOfLoss = [&](const ir::Span &Where) {
    const FileText *File = FileOf(Where);
    if (!File && IsOwn.isInProject(Where.File)) {
      Reading &R = All[File = &Text.file(Where.File)];
      R.Entered = R.IsLibrary = true;
    }
    return File;
  };

  for (const ir::Node *N : Root.Children) {
    if (N->Code == ir::Op::Skipped) {
      const bool UsesTorch = N->is(ir::UsesTorch);
      if (Marks *M = MarksAt(
              UsesTorch ? FileOfLoss(N->Where) : FileOf(N->Where), N->Where)) {
        M->Skipped = N->Name;
        M->SkippedUsesTorch |= UsesTorch;
      }
    } else if (N->Code == ir::Op::Function || N->Code == ir::Op::Variable) {
      if (Marks *M = MarksAt(FileOf(N->Where), N->Where);
          M && !N->is(ir::Implicit))
        M->Lowered.push_back(N);
    } else if (N->Code == ir::Op::Attribute && N->Label == ErrorLabel) {
      if (Marks *M = MarksAt(FileOf(N->Where), N->Where))
        M->Errors.push_back(N);
    } else if (N->Code == ir::Op::Attribute && N->Label == InactiveLabel) {
      if (const FileText *File = FileOf(N->Where))
        All[File].Inactive.push_back(N->Where);
    }
  }
  for (const analysis::Skipped &S : Skipped)
    if (S.Unit == &Root && none_of(Root.Children, [&](const ir::Node *N) {
          return N->Code == ir::Op::Skipped && N->Name == S.Why;
        }))
      if (Marks *M = MarksAt(FileOfLoss(S.Where), S.Where))
        M->GivenUp = S.Why;
  for (auto &[File, R] : All)
    forgetRepeats(*File, R);
  return All;
}

} // namespace torchtidy::driver
