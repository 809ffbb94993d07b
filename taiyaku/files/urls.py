"""Naming a URL in messages and in the database, without the password or token that it may hold."""

import hashlib
import re

# The values of these choose a sheet or a form of it. Any other may be a key, whatever it is called.
_HARMLESS = re.compile(r"(?:gid|sheet|tab|page|format|output|export|lang|locale|version|dl|raw)=[\w.%-]{0,24}", re.I)
_CREDENTIAL = re.compile(r"[^=]*(?:token|key|secret|sig|auth|pass|credential|expires|x-amz-|x-goog-)[^=]*=", re.I)
_USER = re.compile(r"(?<=://)[^/]*@")
# A link that shares a file has its key in the path. Unlike a name, it is long, and letters follow digits in it.
_LONG_STEP = re.compile(r"(?<![A-Za-z0-9_%-])[A-Za-z0-9_-]{15,}")
_LETTER_AFTER_DIGIT = re.compile("[0-9][A-Za-z]")


def public_name(url: str) -> str:
    """URLs with different queries keep different names: a short digest stands for what is not shown."""
    address, _, query = _USER.sub("", url, count=1).partition("#")[0].partition("?")
    parts = sorted(filter(None, query.split("&")))
    shown = [part for part in parts if _HARMLESS.fullmatch(part)]
    secret = [part for part in parts if _CREDENTIAL.match(part)]
    for label, hidden in (("hidden", [part for part in parts if part not in shown + secret]), ("secret", secret)):
        if hidden:
            shown.append(f"{label}={_digest(hidden)}")
    scheme, slashes, rest = address.partition("://")
    host, slash, path = rest.partition("/")
    return scheme + slashes + host + slash + _LONG_STEP.sub(_without_key, path) + f"?{'&'.join(shown)}" * bool(shown)


def _without_key(step: re.Match[str]) -> str:
    return f"hidden-{_digest([step[0]])}" if len(_LETTER_AFTER_DIGIT.findall(step[0])) > 1 else step[0]


def _digest(parts: list[str]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:6]


def without_credentials(name: str) -> str:
    """What stays of a public name when a token is renewed."""
    return re.sub(r"[?&]secret=\w+$", "", name)
