//===- Reader.h - A run's questions about the program -----------*- C++ -*-===//
//
// A run learns of the program only by asking. If each question that an earlier
// run asked still has the same answer, so has the run.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_READER_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_READER_H

#include "Analysis/Entry/Group.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::analysis {

struct Question {
  enum Form : uint8_t {
    Resolve,
    Own,
    Overriders,
    Methods,
    Lineage,
    Initialised,
    Variable,
  };
  Form Is = Resolve;
  std::string Key;
  /// The main file of the unit from whose point of view it is asked.
  std::string Unit;
};

inline auto fields(Question &Q) { return std::tie(Q.Is, Q.Key, Q.Unit); }

/// Hashes of all that a run can see of a symbol. Not for several threads.
class Digests {
public:
  explicit Digests(const CallGraph &Calls) : Calls(Calls) {}
  uint64_t of(const ir::Symbol *S);
  uint64_t of(const Group &G);

private:
  const CallGraph &Calls;
  llvm::DenseMap<const ir::Symbol *, uint64_t> Known;
};

class Reader final : public Code {
public:
  Reader(const ir::Program &P, const CallGraph &Calls, const Group &G)
      : P(P), Calls(Calls), G(G) {}

  const ir::Symbol *resolve(llvm::StringRef Key,
                            const ir::UnitInfo &From) override;
  const ir::Symbol *own(llvm::StringRef Key, const ir::UnitInfo &In) override;
  llvm::ArrayRef<const ir::Symbol *>
  overriders(llvm::StringRef Key, const ir::UnitInfo &From) override;
  llvm::ArrayRef<const ir::Symbol *> methods(const ir::Symbol &Class) override;
  llvm::ArrayRef<const ir::Symbol *> lineage(const ir::Symbol &Class) override;
  bool usesTorch(const ir::Symbol &Function) const override;
  bool startsInitialised(const ir::Symbol &Global) override;
  /// A member or a global, by its key.
  const CallGraph::Variable *variable(llvm::StringRef Key);
  const CallGraph::Item *item(const ir::Symbol *F) const {
    return Calls.item(F);
  }

  /// Each one once, in the order of their asking.
  std::vector<Question> asked() const;
  /// A hash of the answers. Nothing if a unit is no longer there.
  std::optional<uint64_t> answer(llvm::ArrayRef<Question> Questions,
                                 Digests &Hash);

private:
  using Symbols = llvm::SmallVector<const ir::Symbol *, 1>;
  using Asking = std::tuple<unsigned, llvm::StringRef, const ir::UnitInfo *>;

  const Symbols &ask(Question::Form Is, llvm::StringRef Key,
                     const ir::UnitInfo &From);
  Symbols lookUp(Question::Form Is, llvm::StringRef Key,
                 const ir::UnitInfo &From);
  bool isOnlyUser(llvm::StringRef Global);

  const ir::Program &P;
  const CallGraph &Calls;
  const Group &G;
  std::deque<std::pair<Asking, Symbols>> Log;
  /// By the key's address, which spares hashing its long text at each call.
  llvm::DenseMap<std::tuple<unsigned, const char *, const ir::UnitInfo *>,
                 const Symbols *>
      Answers;
  std::optional<llvm::DenseSet<const CallGraph::Item *>> Reachable;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_READER_H
