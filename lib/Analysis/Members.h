//===- Members.h - Whether a module's members are registered ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_MEMBERS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_MEMBERS_H

#include "Operands.h"

namespace torchtidy::analysis {

class Interpreter;

/// Registration counts wherever and whenever it happens.
class Members {
public:
  explicit Members(Interpreter &I) : I(I) {}

  /// `Class` is the model's name for a library module, and otherwise empty.
  void built(Id Module, llvm::StringRef Class);
  bool isBuilt(Id Module) const { return Modules.count(Module); }
  /// Whether it was built in view, and never given saved weights.
  bool isUntouched(Id Module) const;
  void loaded(const IdSet &Below);

  void registerChild(Id Parent, const Value &Child);
  void registerTensor(Id Parent, const Value &Given);
  /// The modules and tensors in `V` are looked after in some other way.
  /// `OnlyParts` leaves out the modules that `V` itself is.
  void exempt(const Value &V, bool OnlyParts = false);
  void exempt(const IdSet &Some) { Exempt.insert(Some.begin(), Some.end()); }
  /// A caller that is not visible gets `V` from a method of `Owner`.
  void handOut(const Value &V, const Value &Owner);

  /// `At` replaces `Old` with `New` at `Place`, or adds it to the container
  /// there.
  void stored(const Value &Place, const Value &Old, const Value &New,
              const ir::Node &At);

  void finish();

private:
  struct Module {
    bool HasParameters = false;
    bool HasMode = false;
    bool Loaded = false;
    IdSet Children;
    /// Those that registered it.
    IdSet Parents;
  };
  struct Member {
    /// A module's identity, or a tensor's.
    Id What = 0;
    Unregistered Fault;
    bool Overwritten = false;
  };

  /// The modules that `V` holds directly or in containers.
  IdSet modulesIn(const Value &V) const;
  bool has(Id Root, bool Module::*Property) const;
  void storedTensor(const Value &Old, const Value &New,
                    const Unregistered &Fault);

  Interpreter &I;
  std::map<Id, Module> Modules;
  std::vector<Member> Stored;
  llvm::DenseSet<Id> Exempt;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_MEMBERS_H
