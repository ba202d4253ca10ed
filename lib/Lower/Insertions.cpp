//===- Insertions.cpp - Where a fix can add code --------------------------===//

#include "Sources.h"
#include "libtorch-tidy/Support/Text.h"

using namespace clang;

namespace torchtidy::lowering {

static bool isBreak(char C) { return C == '\r' || C == '\n'; }

static StringRef indentOf(StringRef Line) {
  return Line.take_while([](char C) { return C == ' ' || C == '\t'; });
}

static StringRef lineBreakOf(StringRef Buffer) {
  return Buffer.drop_until(isBreak).starts_with("\r") ? "\r\n" : "\n";
}

bool Sources::isWritten(SourceLocation Loc) const {
  return Loc.isValid() && SM.getSpellingLoc(Loc) == SM.getFileLoc(Loc);
}

bool Sources::noteEnd(ir::Node &Statement, SourceRange Range) {
  if (!isWritten(Range.getBegin()) || !isWritten(Range.getEnd()))
    return false;
  const StringRef Buffer =
      SM.getBufferData(SM.getFileID(SM.getFileLoc(Range.getBegin())));
  StringRef Rest = Buffer.drop_front(Statement.Where.End);
  if (!Buffer.take_front(Statement.Where.End).ends_with(";")) {
    Rest = Rest.ltrim();
    if (!Rest.consume_front(";"))
      return false;
  }
  Statement.Number = Rest.data() - Buffer.data();
  return true;
}

void Sources::noteInsertionPoint(ir::Node &Statement, SourceRange Range) {
  if (!noteEnd(Statement, Range))
    return;
  const StringRef Buffer =
      SM.getBufferData(SM.getFileID(SM.getFileLoc(Range.getBegin())));
  const StringRef Rest = Buffer.drop_front(Statement.Number);
  Statement.Flags |= ir::InBlock;
  const StringRef Tail = Rest.take_until(isBreak);
  if (!Tail.trim().empty() && !Tail.ltrim().starts_with("//")) {
    Statement.Name = " ";
    return;
  }
  Statement.Number = Tail.end() - Buffer.data();
  Statement.Name = Out.Unit->save(
      lineBreakOf(Rest) + indentOf(Buffer.drop_front(Statement.Where.Begin + 1 -
                                                     Statement.Where.Column)));
}

ir::Node *Sources::anchor(StringRef Label, size_t Offset, const Twine &Before) {
  ir::Node *N = Out.Unit->make(ir::Op::Attribute);
  N->Label = Label;
  N->Number = Offset;
  N->Name = Out.Unit->save(Before);
  return N;
}

ir::Node *Sources::bodyAnchor(const Stmt *Body) {
  if (!isa<CompoundStmt>(Body) || !Body->getBeginLoc().isFileID())
    return nullptr;
  const auto [File, Brace] = SM.getDecomposedLoc(Body->getBeginLoc());
  const StringRef Rest = SM.getBufferData(File).drop_front(Brace + 1);
  const StringRef Tail = Rest.take_until(isBreak);
  if (!Tail.trim().empty() && !Tail.ltrim().starts_with("//"))
    return anchor("body", Brace + 1, " ");
  return anchor("body", Brace + 1 + Tail.size(),
                lineBreakOf(Rest) +
                    indentOf(Rest.drop_front(Tail.size()).drop_while(isBreak)));
}

ir::Node *Sources::includeAnchor(SourceLocation Before) {
  const auto [File, Limit] = SM.getDecomposedLoc(SM.getFileLoc(Before));
  // The first function's place serves the later ones too.
  if (const auto It = Includes.find(File);
      It != Includes.end() && It->second->Number < Limit)
    return It->second;
  const StringRef Buffer = SM.getBufferData(File);
  std::string Included;
  size_t Offset = 0;
  // A header's own guard is the only condition that may be open.
  int Depth = 0, Outermost = -1;
  for (StringRef Rest = Buffer.take_front(Limit); !Rest.empty();) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    StringRef Directive = withoutByteOrderMark(Line).trim();
    if (!Directive.consume_front("#"))
      continue;
    Directive = Directive.ltrim();
    Depth += Directive.starts_with("if") - Directive.starts_with("endif");
    if (!Directive.consume_front("include") ||
        (Outermost >= 0 && Depth > Outermost))
      continue;
    Outermost = Depth;
    Included += Directive;
    Offset = Line.rtrim('\r').end() - Buffer.data();
  }
  if (!Offset)
    return nullptr;
  ir::Node *N = anchor("include", Offset, lineBreakOf(Buffer));
  N->Text = Out.Unit->save(Included);
  return Includes[File] = N;
}

} // namespace torchtidy::lowering
