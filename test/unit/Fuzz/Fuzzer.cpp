//===- Fuzzer.cpp - A test that mutates a valid input ---------------------===//

#include "Fuzzer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <random>

using namespace llvm;

namespace {

unsigned setting(StringRef Variable, unsigned Value) {
  to_integer(sys::Process::GetEnv(Variable).value_or(""), Value);
  return Value;
}

class Mutator {
public:
  explicit Mutator(unsigned Seed) : Random(Seed) {}

  std::string mutated(std::string Text) {
    for (size_t Left = 1 + below(3); Left && !Text.empty(); --Left)
      change(Text);
    return Text;
  }

private:
  size_t below(size_t Limit) { return Random() % Limit; }
  StringRef oneOf(ArrayRef<StringRef> Words) {
    return Words[below(Words.size())];
  }

  /// Most changes keep the syntax, so that they reach the code behind it.
  void change(std::string &Text) {
    const size_t At = below(Text.size());
    const StringRef Rest = StringRef(Text).drop_front(At);
    const auto Replace = [&](StringRef Old, StringRef New) {
      Text.replace(Old.data() - Text.data(), Old.size(), New.str());
    };
    const StringRef Number = Rest.drop_until(isDigit).take_while(isDigit);
    const StringRef Line =
        Rest.substr(Rest.find('\n')).substr(1).split('\n').first;
    switch (below(10)) {
    case 0:
      Text[At] = static_cast<char>(below(256));
      return;
    case 1:
      return Replace(Rest.take_front(below(20) ? 1 + below(16) : Rest.size()),
                     "");
    case 2:
      return Replace(Rest.take_front(0),
                     oneOf({"[",   "]",  "{",  "}",  "\"", "'",  "\\",
                            ",",   ": ", "- ", "\n", "\r", "\t", " ",
                            "&a ", "*a", "? ", "|",  "!",  "#",  "---\n"}));
    case 3:
      return Replace(Line, "");
    case 4:
      return Replace(Line, Line.str() + "\n" + Line.str());
    case 5:
      return Replace(Rest.drop_until(isAlpha).take_while(isAlpha),
                     oneOf({"", "null", "true", "\xE9", "\\u0000", "::", "/"}));
    case 6:
      return Replace(Rest.substr(Rest.find('[')).substr(1).split(']').first,
                     "");
    default:
      return Replace(Number, oneOf({"0", "1", "2", "3", "-1", "2147483648",
                                    "4294967295", "9223372036854775807",
                                    "-9223372036854775808", "1e999", "0.5"}));
    }
  }

  std::mt19937 Random;
};

} // namespace

void Fuzz::SetUp() {
  SmallString<128> Name;
  ASSERT_FALSE(sys::fs::createTemporaryFile("libtorch-tidy-fuzz", "", Name));
  Path = Name.str();
}

void Fuzz::TearDown() { EXPECT_FALSE(sys::fs::remove(Path)); }

void Fuzz::mutate(StringRef Sample, StringRef Mention,
                  function_ref<Error(StringRef)> Read) {
  const auto Try = [&](StringRef Text) {
    // Truncating a file makes ext4 wait for the disk.
    std::error_code Failure = sys::fs::remove(Path);
    raw_fd_ostream(Path, Failure) << Text;
    return Read(Text);
  };
  ASSERT_EQ(toString(Try(Sample)), "");
  Mutator Source(setting("TORCHTIDY_FUZZ_SEED", 1));
  for (unsigned Left = setting("TORCHTIDY_FUZZ_ROUNDS", 1000); Left; --Left) {
    const std::string Text = Source.mutated(Sample.str());
    if (Error E = Try(Text)) {
      const std::string Message = toString(std::move(E));
      ASSERT_TRUE(StringRef(Message).contains(Mention)) << Message << Text;
    }
    ASSERT_FALSE(HasFailure()) << Text;
  }
}
