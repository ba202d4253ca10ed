"""Writes a file again as an editor might have saved it.

resave.py FORM[,FORM...] FILE...   changes the files in place
"""

import sys
from pathlib import Path

FORMS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "tabs": lambda text: text.replace(b"  ", b"\t"),
    "utf8": lambda text: text.replace(b"REMARK", "pérdida 损失".encode()),
    "latin1": lambda text: text.replace(b"REMARK", "pérdida é".encode("latin-1")),
    # The second byte of the first character is a backslash.
    "gbk": lambda text: text.replace(b"REMARK", "診断损失".encode("gbk")),
    "unterminated": lambda text: text.rstrip(),
    "utf16": lambda text: text.decode().encode("utf-16"),
}


def resave(forms: str, text: bytes) -> bytes:
    for form in forms.split(","):
        text = FORMS[form](text)
    return text


if __name__ == "__main__":
    for path in map(Path, sys.argv[2:]):
        path.write_bytes(resave(sys.argv[1], path.read_bytes()))
