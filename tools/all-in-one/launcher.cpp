//===- launcher.cpp - Start libtorch-tidy by another name -----------------===//
//
// A wheel cannot hold links, and a copy of the program would double its size.
//
//===----------------------------------------------------------------------===//

#include <climits>
#include <cstdio>
#include <cstring>
#include <unistd.h>

int main(int, char **Argv) {
  char Path[PATH_MAX] = {};
  char *Slash = readlink("/proc/self/exe", Path, sizeof Path - 1) > 0
                    ? std::strrchr(Path, '/')
                    : nullptr;
  if (Slash) {
    // Its own name, not that of a link to it. The program's is shorter.
    char Name[NAME_MAX + 1] = {};
    std::snprintf(Name, sizeof Name, "%s", Slash + 1);
    std::snprintf(Slash, Path + sizeof Path - Slash, "/libtorch-tidy");
    Argv[0] = Name;
    execv(Path, Argv);
  }
  std::perror(Slash ? Path : "/proc/self/exe");
  return 2;
}
