//===- Attribution.h - The holders of each site's tensors -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_ATTRIBUTION_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_ATTRIBUTION_H

#include "Walk.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::confirm {

class Attribution {
public:
  Attribution(llvm::ArrayRef<protocol::LiveTensor> Tensors,
              const Walk &Finished);

  struct Amount {
    int64_t Count = 0;
    int64_t Bytes = 0;
  };
  /// By site, the storages that the program refers to from no known place.
  std::map<uint32_t, Amount> unexplained() const;
  void addUnreachable(const std::vector<bool> &Unreachable);

  /// The `storages` and `tensors` of a trace's `holders` record.
  llvm::json::Object toJson() const;

private:
  /// Positions in `Names`, the likeliest owner first.
  using NameList = llvm::SmallVector<uint32_t, 2>;
  struct Storage {
    const protocol::LiveTensor *Oldest = nullptr;
    llvm::SmallVector<uint32_t, 1> Tensors;
    NameList Holders;
    bool IsReferredTo = false;
  };

  uint32_t intern(const std::string &Name);
  void nameTensor(llvm::ArrayRef<Reference> References, const Paths &Known);
  NameList through(int32_t Tensor, llvm::StringRef Part);
  void nameStorage(Storage &S);

  llvm::ArrayRef<protocol::LiveTensor> Tensors;
  std::vector<std::string> Names;
  llvm::StringMap<uint32_t> NameIds;
  llvm::DenseMap<PathId, uint32_t> NameOfPath;
  std::vector<NameList> TensorHolders;
  std::vector<Storage> Storages;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_ATTRIBUTION_H
