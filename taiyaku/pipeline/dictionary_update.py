"""Today's JMdict and JMnedict from their makers, in place of the built-in ones."""

import filecmp
import shutil

from taiyaku.directories.sources.web.download import download, shown
from taiyaku.directories.sources.web.session import FetchError, web_url
from taiyaku.errors import TaiyakuError
from taiyaku.files.cache import cache_folder
from taiyaku.files.output import replacing
from taiyaku.lexicon.dictionary.editions import PUBLISHED, edition, update_paths
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings

EDRDG = "https://www.edrdg.org/pub/Nihongo/"


def update_dictionary(mirror: str | None = None) -> None:
    """The dictionary in use changes only once both files have been read to their ends."""
    try:
        folder = web_url(mirror or EDRDG)
    except FetchError as error:
        raise TaiyakuError(f"the mirror is {error.reason}") from None
    files = []
    for title, name in PUBLISHED.items():
        files.append(download(folder / name, cache_folder() / "downloads", allow_private=False))
        if not edition(files[-1]).startswith(f"{title} of "):
            raise TaiyakuError(f"{shown(folder / name)} is not {title}")
    try:
        load_dictionary(Settings(dictionaries=tuple(files)))
    except TaiyakuError as error:
        raise TaiyakuError(f"what {shown(folder)} sent cannot be read, so nothing has changed: {error}") from None
    for file, target in zip(files, update_paths(), strict=True):
        # Writing the same file again would make every stored result stale.
        if not target.exists() or not filecmp.cmp(file, target, shallow=False):
            target.parent.mkdir(exist_ok=True)
            with file.open("rb") as content, replacing(target) as stream:
                shutil.copyfileobj(content, stream)


def restore_built_in() -> None:
    for path in update_paths():
        path.unlink(missing_ok=True)
