import numpy as np
import pytest

from taiyaku.directories.alignment.shape import Shape


@pytest.fixture(scope="session")
def random_shape():
    def draw(rng, size):
        return Shape(np.array([-1, *(rng.integers(max(0, node - 3), node) for node in range(1, size))]))

    return draw
