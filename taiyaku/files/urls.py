"""Naming a URL in messages and in the database, without the password or token that it may hold."""

import hashlib
import re

# The values of these choose a sheet or a form of it. Any other may be a key, whatever it is called.
_HARMLESS = re.compile(r"(?:gid|sheet|tab|page|format|output|export|lang|locale|version|dl|raw)=[\w.%-]{0,24}", re.I)
_CREDENTIAL = re.compile(r"[^=]*(?:token|key|secret|sig|auth|pass|credential|expires|x-amz-|x-goog-)[^=]*=", re.I)
_USER = re.compile(r"(?<=://)[^/]*@")


def public_name(url: str) -> str:
    """URLs with different queries keep different names: a short digest stands for what is not shown."""
    address, _, query = _USER.sub("", url, count=1).partition("#")[0].partition("?")
    parts = sorted(filter(None, query.split("&")))
    shown = [part for part in parts if _HARMLESS.fullmatch(part)]
    secret = [part for part in parts if _CREDENTIAL.match(part)]
    for label, hidden in (("hidden", [part for part in parts if part not in shown + secret]), ("secret", secret)):
        if hidden:
            shown.append(f"{label}={hashlib.sha256(repr(hidden).encode()).hexdigest()[:6]}")
    return address + f"?{'&'.join(shown)}" * bool(shown)


def without_credentials(name: str) -> str:
    """What stays of a public name when a token is renewed."""
    return re.sub(r"[?&]secret=\w+$", "", name)
