//===- PythonSyntax.h - The part of Python that a setup.py needs -*- C++
//-*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONSYNTAX_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONSYNTAX_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace torchtidy::driver {

struct PythonNode {
  /// The comments give the children.
  enum Kind : uint8_t {
    Unknown,
    Name,
    String,
    Format,        // The parts.
    List,          // The items, also of a tuple or a set.
    Dict,          // A list of key and value for each item, or a `Star`.
    Comprehension, // The item, the variable, the sequence and the conditions.
    Attribute,     // The object.
    Index,         // The object and the index.
    Call,          // The callee and the arguments.
    Keyword,       // An argument's value, or a parameter's default.
    Star,          // What `*` or `**` unpacks.
    Not,           // The operand.
    Binary,        // The operands.
    Choice,        // The three parts of `a if b else c`.
    Block,         // The statements.
    Assign,        // The target and the value.
    Import,        // The name that it binds.
    If,            // For each arm, the condition and the block.
    For,           // The variable, the sequence and the block.
    Def,           // A list of the parameters, and the block.
    Return,        // The value.
    Raise,
    Leave, // `break` or `continue`.
  };
  Kind Is = Unknown;
  /// The name, the operator or the string's value.
  std::string Text = {};
  std::vector<PythonNode> Children = {};
};

/// A block. What is malformed, or of no use here, becomes an `Unknown`.
PythonNode parsePython(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONSYNTAX_H
