//===- Layers.h - More precompiled headers, on the preamble -----*- C++ -*-===//
//
// The *standard layer* has the usual standard headers, in any order, as the
// preamble has some. The *heavy layer* has a file's large libraries, such as
// OpenCV, and is shared by the files that include the same ones. The *primer*
// is for one file that is being edited. It has the other headers, and an
// earlier copy of the code in a namespace of its own, for the sake of the
// templates that this instantiates.
//
// Those two are used only if the parse shows that the file would have given the
// headers the same macros, in the same order.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_LAYERS_H
#define LIBTORCH_TIDY_LIB_PARSE_LAYERS_H

#include "Attempt.h"

namespace torchtidy::driver {

class Layers {
public:
  /// Parses the file on a preamble, and gathers its tokens if asked.
  using Parse = llvm::function_ref<Attempt(const Preamble &, bool)>;

  /// Recalls what the last parse of `C` has learnt.
  Layers(const Command &C, Cache &Store, bool MayPrime);

  /// Parses on `Base` and the layers that fit.
  Attempt parse(const Preamble &Base, Parse Run);
  /// Makes a primer if the file, whose last parse is `Final`, has been edited.
  /// `Operators` are the includes that it needs beside the preamble.
  void finish(const Attempt &Final, llvm::StringRef Operators, Parse Run);

  struct Lessons {
    /// What the preamble is built with.
    std::vector<Directive> Early;
    /// The heavy layer that the text suggests, and the one that fits.
    std::vector<Directive> Suggested, Heavy;
    std::vector<Directive> Light;
    /// The primer's source, and the precompiled header below it.
    std::string Primer, Below;
    /// Of the parse that a primer was last tried for.
    uint64_t IRBytes = 0, Errors = 0, Weight = 0;
    /// The standard layer may have changed the file's meaning.
    bool AvoidsStandard = false;
  } Known;

private:
  /// `Base` with the standard layer, if the file would gain by it.
  std::optional<Preamble> standardOn(const Preamble &Base) const;
  /// With the heavy layer and the primer, as far as they fit.
  Attempt parseOn(const Preamble &Base, Parse Run);
  std::string hintName() const;
  std::string heavinessOf(const Directive &Include) const;
  std::vector<Directive> suggest();
  std::string fitName() const;
  /// A project's files tend to put the same things ahead of a library.
  std::vector<Directive> likeliestFit();
  /// Those of the parse's steps that a layer with `Wanted` rests on.
  std::vector<Directive> needs(const Attempt &A,
                               llvm::ArrayRef<Directive> Wanted,
                               const Preamble &Layer) const;
  /// The next edit makes another.
  void dropPrimer() {
    Known.Primer.clear();
    Known.IRBytes = 0;
  }
  void prime(const Attempt &Final, llvm::StringRef Operators, Parse Run);

  const Command &C;
  Cache &Store;
  const std::string Name, Family;
  std::vector<std::string> Included;
  bool IsEdit = false;
  /// What the last parse was on, but for the primer.
  std::optional<Preamble> Below;
  bool Primed = false;
  /// The heavy layer caused an error that an edit may well mend.
  bool Clashed = false;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_LAYERS_H
