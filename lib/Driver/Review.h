//===- Review.h - The findings that a configuration lets through *- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H
#define LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H

#include "Configuration.h"
#include "libtorch-tidy/Model/Model.h"
#include "libtorch-tidy/Report/Results.h"

namespace torchtidy::driver {

/// The built-in model, and the model files that the configuration names.
Model modelFor(const ir::Program &Linked, Configuration &Config);

class Review {
public:
  explicit Review(Configuration &Config) : Config(Config) {}

  /// Runs every check on one of the ways in which the project is built.
  void add(const ir::Program &Linked, const analysis::Observations &Seen);
  /// Fills in the findings of them all, and the counts of hidden ones.
  void finish(Results &Into);

private:
  Configuration &Config;
  size_t Programs = 0;
  std::vector<Finding> Shown, Filtered, Silenced;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H
