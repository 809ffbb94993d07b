import threading
from pathlib import Path

import pytest

from taiyaku.review.server import ReviewServer


@pytest.fixture
def server(made):
    with ReviewServer(Path(made.path), 0) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
