//===- UserCode.h - Tell the user's code from libraries ---------*- C++ -*-===//
//
// LibTorch's and the standard library's inline wrappers are compiled into the
// user's binary, so a stack has to be filtered again once it is symbolised.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_USERCODE_H
#define LIBTORCH_TIDY_RUNTIME_USERCODE_H

#include <string_view>

namespace torchtidy {

inline bool isLibrarySource(std::string_view Path) {
  for (std::string_view Folder :
       {"/include/ATen/", "/include/c10/", "/include/torch/",
        "/include/pybind11/", "/include/c++/", "/usr/include/",
        "-linux-gnu/c++/", "/libstdc++-v3/", "/sysdeps/"})
    if (Path.find(Folder) != std::string_view::npos)
      return true;
  return false;
}

/// For code without debug information.
inline bool isLibrarySymbol(std::string_view Mangled) {
  if (Mangled == "_start")
    return true;
  if (Mangled.substr(0, 2) != "_Z")
    return false;
  // Skip the marks for local, nested, const and reference-qualified names.
  size_t Name = Mangled.find_first_not_of("ZNKRO", 2);
  if (Name == std::string_view::npos)
    return false;
  for (std::string_view Scope :
       {"2at", "3c10", "5torch", "8pybind11", "St", "9__gnu_cxx"})
    if (Mangled.substr(Name, Scope.size()) == Scope)
      return true;
  return false;
}

} // namespace torchtidy

#endif // LIBTORCH_TIDY_RUNTIME_USERCODE_H
