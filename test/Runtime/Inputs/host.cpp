// Loads the plugin that its argument names, and calls its `train`.

#include <cstdio>
#include <dlfcn.h>

int main(int, char **Argv) {
  void *Plugin = dlopen(Argv[1], RTLD_NOW);
  if (!Plugin) {
    std::puts(dlerror());
    return 3;
  }
  reinterpret_cast<void (*)()>(dlsym(Plugin, "train"))();
  std::puts("trained");
}
