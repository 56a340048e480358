"""The lines of a text file, from either end or from anywhere, without reading all of a large one."""

import mmap
from collections.abc import Iterator

import numpy as np

from corrnet_lab.data.reading import UTF_8, decoding, encoding_of, open_bytes
from corrnet_lab.data.user_files.layout import COMMENT
from corrnet_lab.data.user_files.settings import File
from corrnet_lab.errors import CorrNetLabError

FIRST_BYTES, FIRST_LINES, SPREAD_LINES, SAMPLED_BYTES = 2**20, 5, 25, 200_000


class Content:
    """`data` is UTF-8 with line feeds. If the file is that already, it is `mapped` and stays on disk."""

    def __init__(self, file: File) -> None:
        encoding = encoding_of(file.path)
        self.notes = [f"{file} is not UTF-8, and is read as Windows-1252."] * (encoding == "cp1252")
        with open_bytes(file.path) as source, decoding(file.path.name):
            first = source.read(FIRST_BYTES)
            self.mapped = encoding == UTF_8 and file.plain == file.path and b"\n" in first[:-1]
            self.data: bytes | mmap.mmap
            if self.mapped:
                self.data = mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ)
            else:
                text = (first + source.read()).decode(encoding)
                # A stray return in a line of text must not split it, which would misalign two files.
                self.data = (text if "\n" in text[:-1] else text.replace("\r", "\n")).encode()
        if b"\0" in self.data[:FIRST_BYTES]:
            raise CorrNetLabError(f"{file} is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8.")
        self.end = len(self.data) - (self.data[-1:] == b"\n")

    def lines(self, start: int = 0) -> Iterator[str]:
        while start < len(self.data):
            end = self.after(start, 1)
            yield self.data[start:end].decode(UTF_8).rstrip("\r\n")
            start = end

    def last_lines(self, start: int = 0) -> Iterator[str]:
        end = self.end
        while end >= start:
            begin = self.data.rfind(b"\n", 0, end) + 1
            yield self.data[begin:end].decode(UTF_8).rstrip("\r")
            end = begin - 1

    def after(self, start: int, n_lines: int) -> int:
        for _ in range(n_lines):
            start = self.data.find(b"\n", start) + 1 or len(self.data)
        return start

    def before_last(self, n_lines: int) -> int:
        end = self.end
        for _ in range(n_lines):
            end = self.data.rfind(b"\n", 0, end)
        return end + 1

    def sample(self) -> list[str]:
        """The first lines below any comments, and others from all over. Of very long ones, a few are enough."""
        start = 0
        for line in self.lines():
            if line.strip() and not COMMENT.match(line):
                break
            start = self.after(start, 1)
        spread = np.linspace(start, self.end, SPREAD_LINES, dtype=int).tolist()
        starts = {self.data.rfind(b"\n", 0, place) + 1 for place in spread}
        starts |= {self.after(start, number) for number in range(FIRST_LINES)}
        lines = [line for place in sorted(starts) if (line := next(self.lines(place), "")).strip()]
        lines = [line for line in lines if not COMMENT.match(line)] or lines
        return lines[:: 1 + min(4, sum(map(len, lines)) // SAMPLED_BYTES)]
