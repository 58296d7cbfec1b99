import pytest

from workbench import Study, WorkbenchError

STUDY = Study("scenes")


def test_groups_and_kernels_are_read_as_people_type_them():
    assert STUDY.settings(kernels=" OI, color ,PI,").kernels == ("color", "boundary", "oi")
    assert STUDY.settings(kernels=["pi", "color", "oi"]) == STUDY.settings(kernels="oi,color,pi")


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("kernels", ["app,pi,ri,oi", "sift,ri", "gist,position", "surround"])
def test_shortened_names_select_the_same_kernels(preset, kernels):
    settings = STUDY.settings(preset=preset, kernels=kernels)
    assert STUDY.settings(settings, kernels=STUDY.shorten(settings)) == settings


def test_text_becomes_the_settings_own_type():
    typed = STUDY.settings(C="1e2", n_votes="7", smoothing="on", sigma="none", n_train=5.0)
    assert typed == STUDY.settings(C=100, n_votes=7, smoothing=True, sigma=None, n_train=5)
    assert isinstance(typed.n_train, int)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kernels": "app,colour"}, "no kernel or group 'colour'.*color"),
        ({"n_neighbours": 3}, "Did you mean n_neighbors"),
        ({"model": "knn"}, "one of mklmnn, skm"),
        ({"n_votes": 2.5}, "whole number above 0"),
        ({"n_votes": 10**9}, "up to"),
        ({"C": "nan"}, "C must be a number above 0"),
        ({"C": "1,5"}, "not '1,5'"),
        ({"p": 0.5}, "from 1"),
        ({"smoothing": "maybe"}, "true or false"),
        ({"preset": "mine"}, "default, paper"),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(WorkbenchError, match=message):
        STUDY.settings(**changes)


@pytest.mark.parametrize("name", ["crf", "crf_strength", "relations"])
def test_the_settings_of_the_crf_are_idle_without_it(name):
    off, on = STUDY.settings(kernels="app"), STUDY.settings(kernels="app,oi")
    assert off.why_idle(name, "localize") == f"{name} has no effect while oi is off"
    assert on.why_idle(name, "localize") is None
