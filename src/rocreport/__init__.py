"""Turn binary classifiers' predictions into the document that a model review needs."""

from importlib import import_module

from rocreport._version import VERSION as __version__

# Importing `typing` would lengthen the start, in which Ctrl-C cannot yet be caught.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rocreport._api import evaluate, evaluate_each
    from rocreport._errors import RocReportError
    from rocreport._loading import load, overview
    from rocreport._overview.result import Overview
    from rocreport._record.stored import schema
    from rocreport._report import Report
    from rocreport._rule import Rule
    from rocreport._verify import Verification, verify

__all__ = [
    "Overview",
    "Report",
    "RocReportError",
    "Rule",
    "Verification",
    "__version__",
    "evaluate",
    "evaluate_each",
    "load",
    "overview",
    "schema",
    "verify",
]

# Imported on first use, so that `rocreport --help` does not wait for NumPy.
_MODULES = {"evaluate": "_api", "Report": "_report", "load": "_loading", "schema": "_record.stored"}
_MODULES |= {"Verification": "_verify", "verify": "_verify", "Rule": "_rule"}
_MODULES |= {"evaluate_each": "_api", "overview": "_loading", "Overview": "_overview.result"}
_MODULES |= {"RocReportError": "_errors"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'rocreport' has no attribute {name!r}")
        return getattr(import_module(f"rocreport.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
