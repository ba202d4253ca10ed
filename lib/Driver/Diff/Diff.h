//===- Diff.h - Which findings a change is answerable for -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_DIFF_DIFF_H
#define LIBTORCH_TIDY_LIB_DRIVER_DIFF_DIFF_H

#include "BaseUnits.h"
#include "libtorch-tidy/Report/Results.h"

namespace torchtidy::driver {

class Diff {
public:
  /// Gives the units of the base. It is called only if they are needed.
  using BaseReader = std::function<BaseUnits(const Snapshot &)>;

  Diff(const Options &Opts, Changes Changed, std::vector<std::string> Scope,
       BaseReader Read)
      : Changed(std::move(Changed)), Opts(Opts), Scope(std::move(Scope)),
        Read(std::move(Read)) {}

  /// Removes the findings that the base has too, unless the change touches
  /// them.
  void apply(Results &All, const ir::Program &Linked);
  const BaseUnits &base();

  const Changes Changed;
  size_t Hidden = 0;
  /// Why findings that may be old are reported, by file; with no file, for all.
  std::map<std::string, std::string> Doubts;

private:
  std::vector<Finding> findingsAtBase();

  const Options &Opts;
  std::vector<std::string> Scope;
  BaseReader Read;
  std::unique_ptr<Snapshot> At;
  std::optional<BaseUnits> Base;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_DIFF_DIFF_H
