//===- Watch.h - What a check works with ------------------------*- C++ -*-===//
//
// A check is a function that adds observers to a run's events. They can read
// the whole run, but change only their own marks.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_WATCH_H
#define LIBTORCH_TIDY_LIB_CHECKS_WATCH_H

#include "Analysis/Library/Library.h"
#include "Checks/Draft.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::checks {

using namespace analysis;

class Watch {
public:
  Watch(Machine &Run, llvm::StringRef Check, Leads &Into)
      : X(Run), On(Run.On), OnLibrary(Run.OnLibrary), Run(Run), Check(Check),
        Into(Into) {}

  const Machine &X;
  Events &On;
  LibraryEvents &OnLibrary;

  /// Makes something that lasts as long as the run.
  template <class T, class... Arguments> T &keep(Arguments &&...Given) {
    auto New = std::make_shared<T>(std::forward<Arguments>(Given)...);
    Kept.push_back(New);
    return *New;
  }

  template <class T>
  T *mark(Mark::Joining Joins = Mark::OnSomePath, Id Subject = 0) {
    T Blank;
    Blank.Joins = Joins;
    Blank.Subject = Subject;
    return copyOf(Blank);
  }
  template <class T> T *copyOf(const T &Old) {
    T *New =
        static_cast<T *>(Made.emplace_back(std::make_unique<T>(Old)).get());
    New->Sort = Mark::kindOf<T>();
    New->Born = X.tick();
    return New;
  }
  /// The marks on the path that the run is on.
  Marks &path() { return Run.Now.Tags; }
  /// Gets a tensor, its handle and a copy of its marks to change.
  using Marker =
      llvm::function_ref<void(const Tensor &, const Value &, Marks &)>;
  /// These change the marks of the tensors in `V`; the second also in the heap
  /// objects that it leads to and that were made after `Since`.
  static Value markIn(const Value &V, Marker Change);
  Value markOwned(const Value &V, Id Since, Marker Change);
  void markAll(Marker Change);

  /// The calls that are running, outermost first.
  llvm::SmallVector<Step, 0> calls() const;
  /// Adds the notes for those.
  void report(Draft &D);
  void report(Draft &&D) { report(D); }
  /// Cancels this check's leads at that place, from whichever run.
  void excuse(const Site &At) { remark(At, ""); }
  void remark(const Site &At, llvm::StringRef Tag);
  /// Cancels this check's leads that have it for their `Unless`.
  void tag(llvm::StringRef Tag);

private:
  Machine &Run;
  llvm::StringRef Check;
  Leads &Into;
  std::vector<std::shared_ptr<void>> Kept;
  std::vector<std::unique_ptr<Mark>> Made;
  llvm::StringSet<> Reported;
  llvm::DenseSet<
      std::tuple<const ir::Node *, const ir::Node *, llvm::StringRef>>
      Remarked;
};

#define CHECK(Function, Kind, Level, Summary) void Function(Watch &W);
#include "libtorch-tidy/Checks/Checks.def"

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_WATCH_H
