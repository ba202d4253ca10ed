//===- IndexOutOfRange.cpp - torch-index-out-of-range ---------------------===//

#include "Context.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::checks {

void indexOutOfRange(Context &C) {
  for (const auto *F : C.Seen.Ranges.standing()) {
    static constexpr const char *Subjects[] = {"index", "dimension",
                                               "class label", "length"};
    std::string Message =
        formatv("this index reaches the size of its dimension in '{0}', which "
                "is past the last element",
                F->Operation);
    if (F->Given)
      Message = formatv("{0} {1} is out of range in '{2}'; ", Subjects[F->What],
                        *F->Given, F->Operation)
                    .str() +
                (F->High < F->Low
                     ? F->What == analysis::OutOfRange::Dimension
                           ? "the tensor has none"
                           : "it must not be negative"
                     : formatv("the valid range is [{0}, {1}]", F->Low, F->High)
                           .str());
    Draft D(F->At, F->Value, Message);
    C.report(D.about(nameOf(F->Value))
                 .note(F->GivenFrom, "the value comes from here")
                 .note(F->SizeFrom, "the size comes from here"));
  }
}

} // namespace torchtidy::checks
