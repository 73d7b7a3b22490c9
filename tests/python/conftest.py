from pathlib import Path

import kernspec
import numpy as np
import pytest


@pytest.fixture(scope="session")
def spec():
    return Path(__file__).with_name("photo.kspec")


@pytest.fixture(scope="session")
def ops(spec):
    return kernspec.load(spec)


@pytest.fixture
def grid():
    return np.arange(48, dtype=np.int32).reshape(6, 8)


@pytest.fixture(params=[np.copy, kernspec.to_device], ids=["host", "device"])
def place(request):
    """Copies an array to where the test works."""
    return request.param


@pytest.fixture(
    params=[
        pytest.param(lambda a: a[1:5, 2:7], id="region"),
        pytest.param(lambda a: a[::2], id="rows"),
        pytest.param(lambda a: a[:, 1::3], id="columns"),
        pytest.param(lambda a: a[::-1], id="upside down"),
        pytest.param(lambda a: a[:, ::-1], id="mirrored"),
        pytest.param(lambda a: a.T, id="transposed"),
        pytest.param(lambda a: a[:, 3:4], id="one column"),
        pytest.param(lambda a: a[3:3], id="empty"),
    ]
)
def cut(request):
    """Takes a view of a grid."""
    return request.param
