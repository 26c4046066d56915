"""File formats that are recognised only to say what they are, and how to convert them."""

import re

from rocreport._errors import RocReportError

_FROM_R = 'write.csv(table, "preds.csv", row.names = FALSE)'
#: How a file begins, and what to say of it.
_FORMATS = {
    rb"ARROW1": "a Feather or Arrow file. Save it as Parquet instead.",
    rb"\x93NUMPY": "a NumPy .npy file, which holds one array with no name. Save the labels and "
    'scores together: numpy.savez("preds.npz", label=y, score=p).',
    rb"RD[ABX][23]\n": f"an R data file. In R, load() it and save the table: {_FROM_R}.",
    rb"X\n\0\0\0[\2\3]": f"an R .rds file. In R, readRDS() it and save the table: {_FROM_R}.",
    rb"BZh[1-9]1AY&SY|\xfd7zXZ\0": "compressed with bzip2 or xz, and only gzip is read. Unpack it. "
    f"If it is an R data file, load() it in R and save the table: {_FROM_R}.",
    rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s": "a Weka ARFF file. Save it as CSV, "
    "in Weka or with scipy.io.arff.loadarff and pandas.",
}


def refuse_unread_format(name: str, data: bytes) -> None:
    for start, advice in _FORMATS.items():
        if re.match(start, data):
            raise RocReportError(f"{name} is {advice}")
