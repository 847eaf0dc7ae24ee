"""A compressed log, read as if it were plain."""

from typing import BinaryIO

import zstandard


class ZstdStream:
    """Seeking backwards decompresses again from the start."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._reader = self._rewind()

    def read(self, size: int, /) -> bytes:
        try:
            return self._reader.read(size)
        except zstandard.ZstdError as error:
            raise OSError(0, "Not valid zstd data") from error

    def seek(self, offset: int, /) -> None:
        if offset < self._reader.tell():
            self._reader = self._rewind()
        while (distance := offset - self._reader.tell()) and self.read(min(distance, 1 << 20)):
            pass

    def _rewind(self) -> zstandard.ZstdDecompressionReader:
        self._file.seek(0)
        return zstandard.ZstdDecompressor().stream_reader(self._file, read_across_frames=True, closefd=False)
