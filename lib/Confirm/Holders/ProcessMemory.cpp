//===- ProcessMemory.cpp - Reading another process ------------------------===//

#include "ProcessMemory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MemoryBuffer.h"

#include <sys/uio.h>

using namespace llvm;

namespace torchtidy::confirm {

ProcessMemory::ProcessMemory(int Pid) : Pid(Pid) {
  auto Maps = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/maps");
  if (!Maps)
    return;
  for (StringRef Line : split((*Maps)->getBuffer(), '\n')) {
    // Range, permissions, offset, device, inode and path.
    SmallVector<StringRef, 6> Fields;
    Line.split(Fields, ' ', 5);
    Mapping M;
    if (Fields.size() < 5 ||
        !to_integer(Fields[0].split('-').first, M.Begin, 16) ||
        !to_integer(Fields[0].split('-').second, M.End, 16) ||
        !to_integer(Fields[2], M.FileOffset, 16))
      continue;
    M.Readable = Fields[1].contains('r');
    M.Writable = Fields[1].contains('w');
    M.Executable = Fields[1].contains('x');
    M.Path = Fields.size() > 5 ? Fields[5].ltrim().str() : "";
    // After a fork the kernel lists the heap in parts.
    if (M.Path == "[heap]" && !Mappings.empty() &&
        Mappings.back().Path == M.Path && Mappings.back().End == M.Begin)
      Mappings.back().End = M.End;
    else
      Mappings.push_back(std::move(M));
  }
}

const Mapping *ProcessMemory::mappingAt(uint64_t Address) const {
  auto It = partition_point(Mappings,
                            [&](const Mapping &M) { return M.End <= Address; });
  return It != Mappings.end() && It->Begin <= Address ? &*It : nullptr;
}

std::optional<LoadedImage> ProcessMemory::imageOf(const Mapping &Part) {
  for (const Mapping &M : reverse(ArrayRef(&Mappings.front(), &Part + 1))) {
    if (M.Path != Part.Path || M.FileOffset != 0)
      continue;
    const auto Header = get<ELF::Elf64_Ehdr>(M.Begin);
    if (!Header.checkMagic() || Header.e_machine != ELF::EM_X86_64)
      return std::nullopt;
    // A linker may map the first page again for each segment.
    if (&M != &Mappings.front() && (&M)[-1].Path == M.Path &&
        (&M)[-1].FileOffset == 0 && (&M)[-1].End == M.Begin)
      continue;
    LoadedImage Image;
    uint64_t Lowest = UINT64_MAX;
    for (uint64_t I = 0; I < Header.e_phnum; ++I) {
      const auto Segment = get<ELF::Elf64_Phdr>(M.Begin + Header.e_phoff +
                                                I * Header.e_phentsize);
      if (Segment.p_type == ELF::PT_LOAD)
        Lowest = std::min(Lowest, alignDown(Segment.p_vaddr, PageBytes));
      else if (Segment.p_type == ELF::PT_GNU_EH_FRAME)
        Image.FrameIndex = Segment.p_vaddr;
      else if (Segment.p_type == ELF::PT_TLS && Segment.p_align)
        Image.ThreadLocalBytes = alignTo(Segment.p_memsz, Segment.p_align);
    }
    Image.Bias = M.Begin - Lowest;
    if (Image.FrameIndex)
      Image.FrameIndex += Image.Bias;
    return Image;
  }
  return std::nullopt;
}

bool ProcessMemory::readOnce(uint64_t Address, void *Into,
                             uint64_t Bytes) const {
  const iovec To{Into, Bytes};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is another process's.
  const iovec From{reinterpret_cast<void *>(Address), Bytes};
  return process_vm_readv(Pid, &To, 1, &From, 1, 0) ==
         static_cast<ssize_t>(Bytes);
}

const ProcessMemory::Page *ProcessMemory::page(uint64_t Number) {
  auto [It, IsNew] = Pages.try_emplace(Number);
  if (IsNew) {
    It->second = std::make_unique<Page>();
    if (!readOnce(Number * PageBytes, It->second->data(), PageBytes))
      It->second.reset();
  }
  return It->second.get();
}

bool ProcessMemory::read(uint64_t Address, void *Into, uint64_t Bytes) {
  for (auto *Out = static_cast<uint8_t *>(Into); Bytes;) {
    const Page *From = page(Address / PageBytes);
    if (!From)
      return false;
    const uint64_t Offset = Address % PageBytes;
    const uint64_t Part = std::min(Bytes, PageBytes - Offset);
    Out = std::copy_n(From->data() + Offset, Part, Out);
    Address += Part;
    Bytes -= Part;
  }
  return true;
}

std::string ProcessMemory::text(uint64_t Address) {
  std::string Text;
  for (char C = 0; Text.size() < PageBytes && read(Address++, &C, 1); Text += C)
    if (!C)
      return Text;
  return "";
}

void ProcessMemory::forget(uint64_t Begin, uint64_t End) {
  for (uint64_t Number = Begin / PageBytes; Number <= End / PageBytes; ++Number)
    Pages.erase(Number);
}

uint64_t ProcessMemory::invent(ArrayRef<uint8_t> Value) {
  NextInvented += 2 * PageBytes;
  auto &New = Pages[NextInvented / PageBytes] = std::make_unique<Page>();
  copy(Value.take_front(PageBytes), New->begin());
  return NextInvented;
}

} // namespace torchtidy::confirm
