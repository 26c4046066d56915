"""Turn a file's bytes into text. No encoding is guessed: in a small table, none can be told."""

import codecs

import webencodings

from rocreport._errors import Opt, RocReportError, printable


def text_of(name: str, data: bytes, encoding: str | None) -> str:
    """Return the text, with LF line ends.

    A byte order mark decides the encoding. Without one it is `encoding`, or else UTF-8.
    """
    try:
        text = _decoded(data, encoding or "utf-8", "strict")
    except UnicodeDecodeError as error:
        # The error counts from after the byte order mark.
        sound = data[: len(data) - len(error.object) + error.start]
        line = _decoded(sound, encoding or "utf-8", "replace").count("\n") + 1
        raise _undecodable(f"{name}, line {line}", encoding) from error
    except (LookupError, ValueError) as error:
        raise RocReportError(
            Opt("encoding", encoding, bare=True),
            " is an unknown encoding. Use a name such as cp1252, cp1251, shift_jis or utf-16-le.",
        ) from error
    if "\0" in text:
        raise RocReportError(
            f"{name} is not CSV, TSV, JSON, Parquet or a workbook: it has NUL bytes. Unpack or "
            "export it. If it is UTF-16 with no byte order mark, add ",
            Opt("encoding", "utf-16-le", bare=True),
            ".",
        )
    return text if encoding is None else printable(text)


def _decoded(data: bytes, encoding: str, errors: str) -> str:
    "".encode(encoding)  # Raises LookupError for a codec that is not for text, such as hex.
    codec = codecs.lookup(encoding)
    # UTF-32's byte order mark begins like UTF-16's, and webencodings knows only the latter.
    if codec.name.startswith("utf-32"):
        text = data.decode(encoding, errors)
    else:
        text, _ = webencodings.decode(data, webencodings.Encoding(encoding, codec), errors)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _undecodable(where: str, encoding: str | None) -> RocReportError:
    if encoding is not None:
        return RocReportError(
            f"{where}: the text cannot be read with ",
            Opt("encoding", encoding, bare=True),
            ". Name the encoding that the file was saved in, or save it as UTF-8.",
        )
    return RocReportError(
        f"{where}: the text is not UTF-8. Name its encoding, such as ",
        Opt("encoding", "cp1252", bare=True),
        " for Western European Windows, or save it as UTF-8. If the file is not CSV, TSV or JSON, "
        "unpack or export it.",
    )
