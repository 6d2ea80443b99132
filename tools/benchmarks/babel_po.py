"""Babel alone, reading a .po file and writing it again: `babel_po.py FILE OUTPUT`."""

import sys

from babel.messages.pofile import read_po, write_po

with open(sys.argv[1], "rb") as source, open(sys.argv[2], "wb") as output:
    write_po(output, read_po(source), width=0)
