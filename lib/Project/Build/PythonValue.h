//===- PythonValue.h - What is known of a value in a setup.py ---*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONVALUE_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONVALUE_H

#include "Checkout.h"
#include <optional>

namespace torchtidy::driver {

struct PythonValue {
  enum Kind : uint8_t {
    Unknown,
    /// `None`, `True`, `False` or a number.
    Constant,
    /// Also a path. Parts of it may be undecided.
    String,
    /// It has the items that are sure to be there.
    List,
    /// Each item is a list of a key and a value.
    Dict,
    /// Something imported or defined, such as `os.path.join`.
    Symbol,
  };
  static PythonValue string(const llvm::Twine &Text) {
    return {String, Text.str()};
  }
  static PythonValue boolean(std::optional<bool> Truth);
  /// What a Linux machine with CUDA, and no variable in its environment, has
  /// under a dotted name.
  static PythonValue named(llvm::StringRef Name);

  bool operator==(const PythonValue &O) const {
    return Is == O.Is && Text == O.Text && Items == O.Items;
  }
  std::optional<bool> truth() const;
  /// As `str` gives it.
  std::string text() const;
  /// Roughly the work of copying it.
  size_t weight() const;
  /// For a dictionary. The second adds a key that is not there.
  const PythonValue *find(llvm::StringRef Key) const;
  PythonValue &operator[](llvm::StringRef Key);

  Kind Is = Unknown;
  std::string Text = {};
  std::vector<PythonValue> Items = {};
};

/// What holds of a value that is one of the two. A list keeps the sources of
/// both, and of its other items those that both have.
PythonValue eitherOf(const PythonValue &A, const PythonValue &B);

PythonValue applyOperator(llvm::StringRef Operator, PythonValue Left,
                          const PythonValue &Right);

/// The functions and methods of Python's library that only compute a value.
struct PythonLibrary {
  using Values = llvm::ArrayRef<PythonValue>;
  PythonValue call(llvm::StringRef Function, Values Args) const;
  PythonValue callMethod(const PythonValue &Object, llvm::StringRef Method,
                         Values Args) const;
  PythonValue glob(llvm::StringRef Pattern) const;

  Checkout &Files;
  /// That of the script, in which it is run.
  std::string Folder;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONVALUE_H
