"""layers.py DRIVER...: edits a file in turn, and compares its IR with that of a file that has no history."""

import shutil
import subprocess
import sys
from pathlib import Path

Path("lib/bulk.h").write_text("// Ballast.\n" * 150_000)
cache = Path("cache")
BODY = """
namespace at { inline int own() { return 1; } }
extern "C" int exported() { return at::own(); }
template <class T> struct Box { T inside; };
at::Tensor wrap(big_real *data) {
  Box<std::vector<at::Tensor>> box{{at::from_blob(data, {4})}};
  return box.inside[0] * int(sizeof(big_real));
}
"""
TORCH, BIG = "#include <ATen/ATen.h>\n", "#include <big.h>\n"
KINDS = ("unit", "layers", "hint", "fit", "heavy")


def ir():
    command = [*sys.argv[1:], "--dump-ir", f"--cache-dir={cache}", "a.cpp", "--", "-isystem", "lib"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def fresh_ir():
    """With the preamble, but nothing that would lead to a layer."""
    hidden = [path for kind in KINDS for path in cache.glob(f"*.{kind}")]
    Path("aside").mkdir()
    for path in hidden:
        shutil.move(path, "aside")
    result = ir()
    for path in [path for kind in KINDS for path in cache.glob(f"*.{kind}")]:
        path.unlink()
    for path in hidden:
        shutil.move(Path("aside", path.name), path)
    Path("aside").rmdir()
    return result


def ir_as_new(text):
    """Of a file that has not been parsed, beside others that have."""
    Path("a.cpp").write_text(text)
    for path in [*cache.glob("*.layers"), *cache.glob("*.hint")]:
        path.unlink()
    return ir()


def headers():
    return len(list(cache.glob("*.pch")))


def edit(text):
    for number in range(2):
        Path("a.cpp").write_text(f"{text}\nat::Tensor more(at::Tensor x) {{ return x.relu() * {number}; }}\n")
        result = ir()
    assert result == fresh_ir(), text
    return result


plain = edit(TORCH + BIG + BODY)
assert headers() == 3, "there should be a preamble, a heavy layer and a primer"
assert edit(TORCH + BIG + BODY) == plain and headers() == 3, "they should be used again"

# A macro that the library reads: the user's, and another library's.
for setting in ("#define BIG_DOUBLE\n", "#include <doubles.h>\n"):
    assert "element=Double" in edit(TORCH + setting + BIG + BODY) and "element=Double" not in plain

# The header that sets it joins the heavy layer, which is then used.
before = headers()
Path("lib/more.h").write_text("#define BIG_DOUBLE\n")
assert "element=Double" in ir_as_new(TORCH + "#include <more.h>\n" + BIG + BODY) and headers() == before + 1

# Other files try that layer first. One that only seems to include the header does not get its macro.
assert "element=Double" not in ir_as_new(TORCH + "#if 0\n#include <more.h>\n#endif\n" + BIG + BODY)

# A macro that two heavy headers define alike, and that is used between them, does not cost their layer.
for name in ("one", "two"):
    ballast = f"// {name}\n" * 300_000
    Path(f"lib/{name}.h").write_text(f"#pragma once\n#undef NIL\n#define NIL 0\n{ballast}")
edit(TORCH + "#include <one.h>\nint nil = NIL;\n#include <two.h>\n")
[lessons] = cache.glob("*.hint")
assert lessons.read_bytes().count(b"#include <two.h>") == 2, "it should be both suggested and in use"

# Code that asks before it includes, or never does.
edit(TORCH + "#ifndef BIG_VERSION\nat::Tensor early() { return at::ones({2}); }\n#endif\n" + BIG + BODY)
edit(TORCH + "#if 0\n" + BIG + "#endif\nusing big_real = int;\n" + BODY)

# What the primer's copy has must not outlive the text: a function that is gone, and a header.
edit(TORCH + BIG + "#include <small.h>\n" + BODY + "int use() { return small() + exported(); }")
assert "undeclared identifier 'small'" in edit(TORCH + BIG + BODY + "int use() { return small(); }")
assert "undeclared identifier 'wrap'" in edit(TORCH + BIG + "at::Tensor use() { return wrap(nullptr); }")

# A header of the library is absent and has a stand-in, so what it would declare is guessed.
Path("lib/partial.h").write_text('#pragma once\n#include <opencv2/imgcodecs.hpp>\n#include "bulk.h"\n')
guessing = TORCH + "#include <partial.h>\nat::Tensor use(at::Tensor x) { return x.sum(cv::unheard_of()); }"
assert "no member named" not in edit(guessing)

# The library itself changes.
edit(TORCH + BIG + BODY)
Path("lib/big.h").write_text("#define BIG_DOUBLE\n" + Path("lib/big.h").read_text())
assert "element=Double" in edit(TORCH + BIG + BODY)
