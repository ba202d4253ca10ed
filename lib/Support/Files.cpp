//===- Files.cpp - Reading and writing whole files ------------------------===//

#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "libtorch-tidy/Support/Unsaved.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include <unistd.h>

using namespace llvm;
using sys::fs::file_status;
using sys::fs::file_type;

namespace torchtidy {

Error tooLarge(uint64_t Limit) {
  return createStringError("it is larger than the limit of " +
                           Twine(Limit >> 20) + " MiB");
}

static Expected<std::string> readUpTo(int FD, uint64_t Limit) {
  std::string Bytes;
  while (Bytes.size() < Limit) {
    char Chunk[sys::fs::DefaultReadChunkSize];
    Expected<size_t> Count = sys::fs::readNativeFile(
        FD, {Chunk, std::min<size_t>(sizeof Chunk, Limit - Bytes.size())});
    if (!Count)
      return Count.takeError();
    if (!*Count)
      break;
    Bytes.append(Chunk, *Count);
  }
  return Bytes;
}

static Expected<std::string> read(const Twine &Path, uint64_t Limit,
                                  bool MayBePipe) {
  if (const std::string *Text = unsavedText(Path.str()))
    return Text->substr(0, Limit);
  file_status Status;
  if (const std::error_code Failure = sys::fs::status(Path, Status))
    return errorCodeToError(Failure);
  if (sys::fs::is_other(Status) && sys::fs::equivalent(Path, "/dev/null"))
    return "";
  if (sys::fs::is_other(Status) &&
      !(MayBePipe && Status.type() == file_type::fifo_file))
    return createStringError("it is not a regular file");
  int FD = -1;
  if (const std::error_code Failure = sys::fs::openFileForRead(Path, FD))
    return errorCodeToError(Failure);
  Expected<std::string> Bytes = readUpTo(FD, Limit);
  close(FD);
  return Bytes;
}

static Expected<std::string> readWhole(const Twine &Path, uint64_t Limit,
                                       bool MayBePipe) {
  if (uint64_t Size = 0; !sys::fs::file_size(Path, Size) && Size > Limit)
    return tooLarge(Limit);
  Expected<std::string> Bytes = read(Path, Limit + 1, MayBePipe);
  if (Bytes && Bytes->size() > Limit)
    return tooLarge(Limit);
  return Bytes;
}

Expected<std::string> readStart(const Twine &Path, uint64_t Limit) {
  return read(Path, Limit, /*MayBePipe=*/false);
}

Expected<std::string> readSource(const Twine &Path) {
  return readWhole(Path, MaxSourceBytes, /*MayBePipe=*/false);
}

std::string readFile(const Twine &Path) {
  return expectedToOptional(readSource(Path)).value_or("");
}

Expected<std::string> readInput(const Twine &Path) {
  Expected<std::string> Bytes =
      readWhole(Path, MaxInputBytes, /*MayBePipe=*/true);
  return Bytes ? decodeText(std::move(*Bytes)) : Bytes.takeError();
}

static std::error_code writeAll(int FD, StringRef Contents) {
  raw_fd_ostream OS(FD, /*shouldClose=*/false);
  (OS << Contents).flush();
  const std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

/// LLVM's TempFile is of no use here: it replaces each `%` in the folder's path
/// too. `Finish` is the last step before the file takes its name.
static Error writeAndRename(StringRef Path, StringRef Contents, unsigned Mode,
                            function_ref<std::error_code(int)> Finish) {
  const StringRef Name = sys::path::filename(Path);
  // The longest name is 255 bytes.
  const std::string Temp =
      (Path.drop_back(Name.size()) + Name.take_front(200) + ".tmp-" +
       utohexstr(getpid()) + utohexstr(sys::Process::GetRandomNumber()))
          .str();
  int FD = -1;
  std::error_code Failure = sys::fs::openFileForWrite(
      Temp, FD, sys::fs::CD_CreateNew, sys::fs::OF_None, Mode);
  if (Failure)
    return errorCodeToError(Failure);
  sys::RemoveFileOnSignal(Temp);
  if (!(Failure = writeAll(FD, Contents)))
    Failure = Finish(FD);
  if (close(FD) != 0 && !Failure)
    Failure = errnoAsErrorCode();
  if (Failure || (Failure = sys::fs::rename(Temp, Path)))
    unlink(Temp.c_str());
  sys::DontRemoveFileOnSignal(Temp);
  return errorCodeToError(Failure);
}

Error replaceFile(StringRef Path, StringRef Contents) {
  return writeAndRename(Path, Contents, 0666,
                        [](int) { return std::error_code(); });
}

static Error writeInPlace(StringRef Path, StringRef Contents) {
  int FD = -1;
  std::error_code Failure = sys::fs::openFileForWrite(Path, FD);
  if (!Failure) {
    Failure = writeAll(FD, Contents);
    close(FD);
  }
  return errorCodeToError(Failure);
}

Error writeFile(StringRef Path, StringRef Contents) {
  file_status Old, Output;
  const bool Exists = !sys::fs::status(Path, Old);
  if (Path == "-" || (Exists && !sys::fs::status(STDOUT_FILENO, Output) &&
                      sys::fs::equivalent(Old, Output))) {
    outs().flush();
    return errorCodeToError(writeAll(STDOUT_FILENO, Contents));
  }
  if (Exists ? !sys::fs::is_regular_file(Old) : sys::fs::is_symlink_file(Path))
    return writeInPlace(Path, Contents);
  if (Exists && access(Path.str().c_str(), W_OK) != 0)
    return errorCodeToError(errnoAsErrorCode());
  // Renaming onto a symbolic link would replace the link, not its file.
  return writeAndRename(
      realPath(Path), Contents, Exists ? 0600 : 0666, [&](int FD) {
        if (fsync(FD) != 0)
          return errnoAsErrorCode();
        if (!Exists)
          return std::error_code();
        // Only root can keep another's ownership, but a group's member can keep
        // the group.
        if (sys::fs::changeFileOwnership(FD, Old.getUser(), Old.getGroup()))
          (void)!sys::fs::changeFileOwnership(FD, getuid(), Old.getGroup());
        return sys::fs::setPermissions(FD, Old.permissions());
      });
}

bool isModuleInterface(StringRef Path) {
  return is_contained(
      {".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp", ".mxx"},
      sys::path::extension(Path));
}

bool isSourceFile(StringRef Path) {
  return isModuleInterface(Path) ||
         is_contained({".cpp", ".cc", ".cxx", ".c++", ".C", ".cu", ".hip"},
                      sys::path::extension(Path));
}

std::string cacheRoot() {
  SmallString<128> Path(
      sys::Process::GetEnv("LIBTORCH_TIDY_CACHE").value_or(""));
  if (Path.empty() && sys::path::cache_directory(Path))
    sys::path::append(Path, "libtorch-tidy");
  return Path.str().str();
}

} // namespace torchtidy
