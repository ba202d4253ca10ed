//===- Scrub.cpp - Leave no addresses in freed memory ---------------------===//
//
// A snapshot copies the address of every tensor, and malloc hands that memory
// on to the program. What the program does not overwrite would look like a
// reference, and hide that nothing reaches a leaked tensor.
//
//===----------------------------------------------------------------------===//

#include <cstring>
#include <new>

// Hidden, so it replaces the operator for the shim's own code alone.
asm(".hidden _ZdlPvm");

// NOLINTNEXTLINE(misc-new-delete-overloads,cert-dcl54-cpp): it only forwards.
void operator delete(void *Block, std::size_t Bytes) noexcept {
  if (Block)
    explicit_bzero(Block, Bytes);
  ::operator delete(Block);
}
