"""The kinds of evidence for a pair of terms. Each module here holds one `EvidenceKind`, and gives it its name."""

from pkgutil import iter_modules

TERM_EVIDENCE = tuple(module.name for module in iter_modules(__path__))
