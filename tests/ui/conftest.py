import pytest

from workbench import Workbench


@pytest.fixture
def app():
    opened = Workbench("digits", n_train=10)
    opened.state.wait()
    return opened


def shown(pane):
    return pane.content["html"]
