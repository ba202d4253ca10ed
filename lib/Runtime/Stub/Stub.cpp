//===- Stub.cpp - Load the shim where LibTorch is -------------------------===//
//
// This is what `libtorch-tidy run` preloads. It depends on the C library alone
// and does nothing in shells, launchers and other processes without LibTorch.
// Asking from inside the process means that the shim is built for the library
// that the loader really chose.
//
//===----------------------------------------------------------------------===//

#include "libtorch-tidy/Runtime/Protocol.h"

#include <atomic>
#include <climits>
#include <cstdio>
#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>

namespace {

using namespace torchtidy::protocol;

struct Libraries {
  const char *Torch = nullptr;
  bool HasCuda = false;
  bool HasRuntime = false;
};

std::atomic<bool> Settled{false};
/// These are looked up early, since `_exit` may be called where `dlsym` may
/// not.
using ExitFunction = void (*)(int);
ExitFunction RealExit = nullptr;
ExitFunction RealQuickExit = nullptr;
std::atomic<ExitFunction> TellShimOfExit{nullptr};

Libraries loadedLibraries() {
  Libraries Found;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Data) {
        auto &Into = *static_cast<Libraries *>(Data);
        if (std::strstr(Info->dlpi_name, "/libtorch_cpu.so"))
          Into.Torch = Info->dlpi_name;
        Into.HasCuda |= !!std::strstr(Info->dlpi_name, "/libc10_cuda.so");
        Into.HasRuntime |=
            !!std::strstr(Info->dlpi_name, "/libtorch-tidy-runtime.so");
        return 0;
      },
      &Found);
  return Found;
}

using OpenFunction = void *(*)(const char *, int);

OpenFunction realOpen() {
  return reinterpret_cast<OpenFunction>(dlsym(RTLD_NEXT, "dlopen"));
}

ExitFunction realQuickExit() {
  return reinterpret_cast<ExitFunction>(dlsym(RTLD_NEXT, "quick_exit"));
}

/// Returns false if there is no driver to ask.
bool ask(const char *Verb, int Number, const char *Path,
         char (&Answer)[PATH_MAX]) {
  char Request[PATH_MAX + 32];
  std::snprintf(Request, sizeof Request, "%s %d %s\n", Verb, Number, Path);
  int Socket = sendRequest(Request);
  if (Socket < 0)
    return false;
  size_t Used = 0;
  ssize_t Got = 0;
  while ((Got = TEMP_FAILURE_RETRY(
              read(Socket, Answer + Used, sizeof Answer - 1 - Used))) > 0)
    Used += Got;
  Answer[Used] = '\0';
  close(Socket);
  return true;
}

void loadShim(int Visibility) {
  Libraries Found = loadedLibraries();
  if (!Found.Torch || Settled.exchange(true) || Found.HasRuntime)
    return;
  char Torch[PATH_MAX];
  char Shim[PATH_MAX];
  // A daemon that has outlived the driver simply runs unobserved.
  if (!realpath(Found.Torch, Torch) ||
      !ask(ShimRequest, Found.HasCuda, Torch, Shim))
    return;
  if (void *Handle =
          Shim[0] ? realOpen()(Shim, RTLD_NOW | Visibility) : nullptr) {
    TellShimOfExit =
        reinterpret_cast<ExitFunction>(dlsym(Handle, "libtorch_tidy_leaving"));
    return;
  }
  if (Shim[0]) {
    std::fprintf(stderr, "libtorch-tidy: %s\n", dlerror());
    char Ignored[PATH_MAX];
    ask(FailedRequest, 0, Shim, Ignored);
  }
  // Hours of training that nothing observes would be worse than stopping now.
  _exit(2);
}

__attribute__((constructor)) void start() {
  RealExit = reinterpret_cast<ExitFunction>(dlsym(RTLD_NEXT, "_exit"));
  RealQuickExit = realQuickExit();
  loadShim(RTLD_GLOBAL);
}

__attribute__((noinline)) void *openAndLook(const char *File, int Mode) {
  void *Handle = realOpen()(File, Mode);
  // Local, because the program chose not to make LibTorch's symbols global.
  if (Handle)
    loadShim(RTLD_LOCAL);
  return Handle;
}

} // namespace

/// Notices a LibTorch that arrives late, as it does in Python.
extern "C" __attribute__((visibility("default"))) void *
dlopen(const char *File, int Mode) noexcept {
  if (!Settled && File && std::strchr(File, '/') && !std::strchr(File, '$'))
    return openAndLook(File, Mode);
  // The loader searches for other names along its caller's run path, which it
  // finds from the return address. So this has to be a tail call, and the stub
  // is always built with optimisation.
  return realOpen()(File, Mode);
}

/// These show no handler their status, so the shim would not learn of the error
/// that made the program call them.
extern "C" __attribute__((visibility("default"))) void _exit(int Status) {
  if (ExitFunction Tell = TellShimOfExit)
    Tell(Status);
  if (RealExit)
    RealExit(Status);
  for (;;)
    syscall(SYS_exit_group, Status);
}

extern "C" __attribute__((visibility("default"))) void
_Exit(int Status) noexcept {
  _exit(Status);
}

extern "C" __attribute__((visibility("default"))) void
quick_exit(int Status) noexcept {
  if (ExitFunction Tell = TellShimOfExit)
    Tell(Status);
  (RealQuickExit ? RealQuickExit : realQuickExit())(Status);
  __builtin_unreachable();
}
