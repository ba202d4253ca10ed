//===- Attribution.cpp - From references to the holders of each site ------===//

#include "Attribution.h"
#include "Trace/HolderRecord.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// A storage may have a view in every variable.
constexpr size_t MaxNames = 4;

template <typename List> void addName(List &Into, uint32_t Name) {
  if (Name && Into.size() < MaxNames && !is_contained(Into, Name))
    Into.push_back(Name);
}

} // namespace

Attribution::Attribution(ArrayRef<protocol::LiveTensor> Tensors,
                         const Walk &Finished)
    : Tensors(Tensors), TensorHolders(Tensors.size()) {
  intern("");
  std::vector<Reference> All = Finished.references().vec();
  sort(All, [](const Reference &A, const Reference &B) {
    return std::tie(A.Tensor, A.Address, A.By, A.Path) <
           std::tie(B.Tensor, B.Address, B.By, B.Path);
  });
  for (ArrayRef<Reference> Rest = All; !Rest.empty();) {
    const ArrayRef<Reference> Same = Rest.take_while(
        [&](const Reference &R) { return R.Tensor == Rest[0].Tensor; });
    nameTensor(Same, Finished.paths());
    Rest = Rest.drop_front(Same.size());
  }

  DenseMap<int64_t, size_t> Positions;
  for (const auto [I, T] : enumerate(Tensors)) {
    if (T.Storage < 0)
      continue;
    const auto [It, IsNew] = Positions.try_emplace(T.Storage, Storages.size());
    if (IsNew)
      Storages.push_back({&T});
    Storages[It->second].Tensors.push_back(I);
  }
  for (Storage &S : Storages)
    nameStorage(S);
}

uint32_t Attribution::intern(const std::string &Name) {
  const auto [It, IsNew] = NameIds.try_emplace(Name, Names.size());
  if (IsNew)
    Names.push_back(Name);
  return It->second;
}

void Attribution::nameTensor(ArrayRef<Reference> References,
                             const Paths &Known) {
  // A raw pointer to a place that an owner has led to adds nothing.
  SmallVector<Reference> Places;
  std::array<int64_t, 3> CountBy{};
  for (const Reference &R : References) {
    const bool IsNew = Places.empty() || Places.back().Address != R.Address;
    CountBy[static_cast<size_t>(R.By)] += IsNew;
    if (IsNew || R.By != Route::Borrowed)
      Places.push_back(R);
  }
  // If there are more places than the tensor has references, some are stale.
  // The less sure kinds are dropped until the rest could all be real.
  int64_t Left = Tensors[References[0].Tensor].References;
  size_t Believed = 0;
  while (Believed < CountBy.size() && (Left -= CountBy[Believed]) >= 0)
    ++Believed;
  erase_if(Places, [&](const Reference &R) {
    return static_cast<size_t>(R.By) >= Believed;
  });

  // An optimizer only refers to the parameters of a module.
  auto IsShadow = [&](const Reference &R) {
    return Known.part(R.Path) == OptimizerParameters;
  };
  if (!all_of(Places, IsShadow))
    erase_if(Places, IsShadow);
  sort(Places, [&](const Reference &A, const Reference &B) {
    return std::tuple(A.By == Route::Borrowed, Known.rootOf(A.Path), A.Path) <
           std::tuple(B.By == Route::Borrowed, Known.rootOf(B.Path), B.Path);
  });
  for (const Reference &R : Places) {
    const auto [It, IsNew] = NameOfPath.try_emplace(R.Path);
    if (IsNew)
      It->second = intern(withPart(Known.name(R.Path), Known.part(R.Path)));
    addName(TensorHolders[R.Tensor], It->second);
  }
}

Attribution::NameList Attribution::through(int32_t Tensor, StringRef Part) {
  NameList Result;
  if (Tensor >= 0 && static_cast<size_t>(Tensor) < Tensors.size())
    for (const uint32_t Name : TensorHolders[Tensor])
      addName(Result, intern(withPart(splitPart(Names[Name]).first, Part)));
  return Result;
}

void Attribution::nameStorage(Storage &S) {
  for (const uint32_t I : S.Tensors) {
    S.IsReferredTo |= Tensors[I].References > 0;
    for (const uint32_t Name : through(Tensors[I].GradientOf, GradientsPart))
      addName(S.Holders, Name);
    for (const uint32_t Name : TensorHolders[I])
      addName(S.Holders, Name);
  }
  for (const uint32_t I : S.Tensors)
    if (S.Holders.empty() && !S.IsReferredTo)
      S.Holders = through(Tensors[I].InGraphOf, GraphPart);
}

std::map<uint32_t, Attribution::Amount> Attribution::unexplained() const {
  std::map<uint32_t, Amount> BySite;
  for (const Storage &S : Storages)
    if (S.IsReferredTo && S.Holders.empty()) {
      ++BySite[S.Oldest->StorageSite].Count;
      BySite[S.Oldest->StorageSite].Bytes += S.Oldest->StorageBytes;
    }
  return BySite;
}

void Attribution::addUnreachable(const std::vector<bool> &Unreachable) {
  for (Storage &S : Storages)
    if (S.IsReferredTo && S.Holders.empty() && !S.Oldest->HasUnseenAliases &&
        all_of(S.Tensors, [&](uint32_t I) {
          // A view's base lives only as long as the view.
          const protocol::LiveTensor &T = Tensors[I];
          return T.GradientOf < 0 && T.InGraphOf < 0 &&
                 (T.References == 0 || Unreachable[I]);
        }))
      S.Holders = {intern(UnreachableHolder.str())};
}

json::Object Attribution::toJson() const {
  auto Spell = [&](const NameList &List) {
    json::Array Spelt;
    for (const uint32_t Name : List)
      Spelt.push_back(json::isUTF8(Names[Name]) ? Names[Name]
                                                : json::fixUTF8(Names[Name]));
    return Spelt;
  };
  std::map<std::tuple<uint32_t, uint32_t, NameList>, Amount> StorageGroups;
  for (const Storage &S : Storages)
    if (!S.Holders.empty()) {
      Amount &Sum =
          StorageGroups[{S.Oldest->StorageSite, S.Oldest->Device, S.Holders}];
      ++Sum.Count;
      Sum.Bytes += S.Oldest->StorageBytes;
    }
  std::map<std::pair<uint32_t, NameList>, int64_t> TensorGroups;
  for (const auto [T, Holders] : zip(Tensors, TensorHolders))
    if (T.Site && T.References > 0)
      ++TensorGroups[{T.Site, Holders}];

  json::Array OfStorages;
  for (const auto &[Key, Sum] : StorageGroups)
    OfStorages.push_back(json::Array{std::get<0>(Key), Spell(std::get<2>(Key)),
                                     Sum.Count, Sum.Bytes, std::get<1>(Key)});
  json::Array OfTensors;
  for (const auto &[Key, Count] : TensorGroups)
    OfTensors.push_back(json::Array{Key.first, Spell(Key.second), Count});
  return json::Object{{"storages", std::move(OfStorages)},
                      {"tensors", std::move(OfTensors)}};
}

} // namespace torchtidy::confirm
