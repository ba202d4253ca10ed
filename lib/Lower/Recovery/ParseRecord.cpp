//===- ParseRecord.cpp - The text that a parse saw ------------------------===//

#include "libtorch-tidy/Lower/Lower.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace torchtidy {

void ParseRecord::watch(Preprocessor &Watched) {
  struct Recorder : PPCallbacks {
    Recorder(ParseRecord &Record) : Record(Record) {}
    void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
      if (!Record.PP->getSourceManager().isInSystemHeader(Range.getBegin()))
        Record.Inactive.push_back(Range);
    }
    ParseRecord &Record;
  };
  PP = &Watched;
  Watched.addPPCallbacks(std::make_unique<Recorder>(*this));
}

void ParseRecord::lex(FileID File,
                      llvm::function_ref<void(const Token &)> Visit) const {
  const SourceManager &SM = PP->getSourceManager();
  const std::optional<llvm::MemoryBufferRef> Buffer = SM.getBufferOrNone(File);
  if (!Buffer)
    return;
  SmallVector<SourceRange> Own;
  llvm::copy_if(Inactive, std::back_inserter(Own), [&](SourceRange R) {
    return SM.getFileID(R.getBegin()) == File;
  });
  const auto *Skipped = Own.begin();
  Lexer Raw(File, *Buffer, SM, PP->getLangOpts());
  Token T;
  for (Raw.LexFromRawLexer(T); T.isNot(tok::eof); Raw.LexFromRawLexer(T)) {
    while (Skipped != Own.end() && Skipped->getEnd() <= T.getLocation())
      ++Skipped;
    if (Skipped == Own.end() || T.getLocation() < Skipped->getBegin())
      Visit(T);
  }
}

} // namespace torchtidy
