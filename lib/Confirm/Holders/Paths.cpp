//===- Paths.cpp - The names along a walk ---------------------------------===//

#include "Paths.h"

using namespace llvm;

namespace torchtidy::confirm {

PathId Paths::root(StringRef Variable) {
  const auto Id = static_cast<PathId>(Nodes.size());
  Nodes.push_back({Variable.str(), Id, Id});
  return Id;
}

std::pair<PathId, bool> Paths::step(PathId From, Step Kind, StringRef Label) {
  if (Nodes[From].IsClosed && (Kind != Close || Label.empty()))
    return {From, false};
  const auto [It, IsNew] =
      Steps.try_emplace({From, Kind, Label.data()}, Nodes.size());
  if (IsNew)
    Nodes.push_back({Nodes[From].Text, Nodes[From].Root, From});
  return {It->second, IsNew};
}

PathId Paths::member(PathId From, StringRef Class, StringRef Name) {
  if (Name.empty())
    return From;
  const auto [Id, IsNew] = step(From, Member, Name);
  if (!IsNew)
    return Id;
  Node &New = Nodes[Id];
  for (PathId Up = From; Up != New.Root; Up = Nodes[Up].Parent)
    if (!Class.empty() && Nodes[Up].Class == Class) {
      New.Text = Nodes[Nodes[Up].Parent].Text + "[]";
      New.IsClosed = true;
      return Id;
    }
  New.Text += (New.Text.empty() ? "" : ".") + Name.str();
  New.Class = Class;
  return Id;
}

PathId Paths::element(PathId From) {
  if (StringRef(Nodes[From].Text).ends_with("[]"))
    return From;
  const auto [Id, IsNew] = step(From, Element, "");
  if (IsNew)
    Nodes[Id].Text += "[]";
  return Id;
}

PathId Paths::closed(PathId From, StringRef Part) {
  const auto [Id, IsNew] = step(From, Close, Part);
  if (IsNew) {
    Nodes[Id].IsClosed = true;
    Nodes[Id].Part = Part;
  }
  return Id;
}

bool Paths::isInContainer(PathId Path) const {
  return StringRef(Nodes[Path].Text).contains('[');
}

std::string Paths::name(PathId Path) const {
  StringRef Text = Nodes[Path].Text;
  Text = Text.take_front(Text.rfind('[')).rtrim("[]");
  return Text.starts_with("[") ? "" : Text.str();
}

} // namespace torchtidy::confirm
