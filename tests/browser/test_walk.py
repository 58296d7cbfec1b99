"""A seeded walk of random actions, after which the page always tells the truth.

What the controls must show follows from the actions alone, except after Cancel, which races with
training: there it must be one of the runs that were asked for.
"""

import json
import os
from urllib.parse import parse_qs, urlsplit

import numpy as np
from playwright.sync_api import expect

from tests.browser.files import link
from workbench import Study
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.study.catalog import members
from workbench.study.learners import LEARNERS

ACTIONS = 200
SEED = int(os.environ.get("WORKBENCH_WALK_SEED", 0))
PAGES = ["Explore", "Explore", "Kernels", "Compare", "Ablate", "Label", "Keep", "Playground"]
SWITCHES = {"scenes": ["pi", "oi"], "tables": ["left", "noise", "right"]}
VALUES = {"n_train": ["6", "12", "", "many", "-1"], "C": ["0.5", "3", "lots", "0"]}
TILES = {
    "scenes": [
        *("miou", "dice", "pixel_accuracy", "class_pixel_accuracy"),
        *("ap", "recall", "precision", "segment_accuracy"),
    ],
    "tables": ["accuracy", "overall_accuracy", "roc_auc"],
}
REFUSED = ("many", "-1", "lots", "0")


class Walk:
    def __init__(self, app, tables):
        self.app, self.rng = app, np.random.default_rng(SEED)
        self.studies = {"scenes": Study("scenes"), "tables": Study(str(tables))}
        self.data, self.settings = self.addressed()
        self.asked = [(self.data, self.settings)]
        self.page, self.entries, self.log = "Explore", 0, []

    @property
    def study(self):
        return self.studies[self.data]

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def ask(self, **changes):
        self.settings = self.study.settings(self.settings, **changes)
        self.asked.append((self.data, self.settings))

    def addressed(self):
        query = parse_qs(urlsplit(self.app.page.evaluate("location.href")).query, True)
        given = {name: value for name, (value,) in query.items()}
        data = "scenes" if given.pop("data") == "scenes" else "tables"
        return data, self.studies[data].settings(**given)

    # These may follow each other at once.

    def flip(self):
        name = self.pick(SWITCHES[self.data])
        meant, on = set(members(self.study.catalog.groups[name])), set(self.settings.kernels)
        self.app.toggle(name)
        self.ask(kernels=sorted(on - meant if on & meant else on | meant))

    def choose_a_learner(self):
        model = self.pick(["mklmnn", "skm"])
        self.app.press(LEARNERS[model].title)
        self.ask(model=model)

    def type_a_value(self):
        name = self.pick(["n_train", "C"] if self.settings.model == "skm" else ["n_train"])
        typed = self.pick(VALUES[name])
        self.app.answered()  # so that the form is that of this learner
        self.app.set(name, typed)
        if typed not in REFUSED:
            self.ask(**{name: typed})

    def turn_the_page(self):
        self.page = self.pick(PAGES)
        self.app.turn_to(self.page)

    def pin(self):
        self.app.view("scores").get_by_role("button").click()

    # These end a burst.

    def cancel(self):
        self.flip()
        self.app.answered()
        self.app.view("status").evaluate(
            "pane => pane.querySelector('[data-click=cancel]')?.click()"
        )
        self.app.answered()
        self.data, self.settings = self.addressed()
        assert (self.data, self.settings) in self.asked

    def change_the_data(self):
        if self.data == "scenes":
            self.app.open_path(self.studies["tables"].origin)
            self.data, self.settings = "tables", self.studies["tables"].settings()
        else:
            self.app.choose_data("Generated outdoor scenes")
            self.data, self.settings = "scenes", self.studies["scenes"].settings()
        self.ask()

    def open_nothing(self):
        said = self.app.look_at(f"{self.studies['tables'].origin}-{len(self.log)}")
        expect(said).to_contain_text(f"-{len(self.log)}: cannot be opened")
        self.app.press("Explore")
        self.data, self.settings = self.addressed()
        assert (self.data, self.settings) in self.asked

    def go_back(self):
        self.app.answered()
        if self.app.page.evaluate("navigation.canGoBack"):
            self.app.page.go_back()
            self.data, self.settings = self.addressed()
            self.ask()

    def reload(self):
        self.app.answered()
        if self.settings.base_kernels:  # or there are no scores to pin
            self.app.page.reload()

    def check(self):
        app, settings, kernels = self.app, self.settings, ",".join(self.settings.kernels)
        app.view("toggles", kernels=kernels)
        app.answered()
        if settings.base_kernels:
            result = self.study.run(settings)
            shown = {
                "data": result.dataset.name,
                "model": settings.model,
                "source": result.samples.key,
            }
            tiles = {name: result.metrics[name] for name in TILES[self.data]}
            scores = app.view("scores", stale=False, kernels=kernels, **shown).locator(".score b")
            expect(scores).to_have_text([f"{100 * each:.1f}%" for each in tiles.values()])
            assert list(app.settled()) == [METRIC_TITLES[name] for name in tiles]
            if self.page == "Explore":
                base = ",".join(settings.base_kernels)
                app.view("embedding", preview=False, kernels=base, **shown)
                app.view(
                    "prediction" if self.data == "scenes" else "confusion", kernels=kernels, **shown
                )
        else:
            app.view("scores", stale=True)
        app.view("status", running=False)
        assert self.addressed() == (self.data, settings)
        for name in SWITCHES[self.data]:
            is_on = bool(set(members(self.study.catalog.groups[name])) & set(settings.kernels))
            expect(app.page.locator(f"input.switch[name={name}]")).to_be_checked(checked=is_on)
        pressed = app.page.locator("[data-click=model][aria-pressed=true]")
        expect(pressed).to_have_attribute("data-value", json.dumps(settings.model))
        for name in filter(settings.reads, VALUES):
            is_waiting = name in settings.auto_tuned and not settings.base_kernels
            used = result.settings if settings.base_kernels else settings
            value = getattr(used, name)
            box = app.page.locator(f"input[name={name}]")
            if not is_waiting:  # it then holds the last run's choice, if there was one
                expect(box).to_have_value("" if value is None else f"{value:g}")

    def burst(self):
        quick = [self.flip] * 4 + [self.choose_a_learner, self.type_a_value, self.turn_the_page] * 2
        last = [self.cancel, self.go_back] * 2 + [
            self.change_the_data,
            self.open_nothing,
            self.reload,
        ]
        actions = [self.pick([*quick, self.pin]) for _ in range(self.rng.integers(1, 6))]
        for action in actions + [self.pick(last)] * (self.rng.random() < 0.5):
            self.log.append(action.__name__)
            action()


def test_a_random_walk_always_settles_on_what_was_asked_for(visit, tables):
    walk = Walk(visit(link("scenes", kernels="color,pi,oi")), tables)
    while len(walk.log) < ACTIONS:
        walk.burst()
        print(walk.log[-6:], walk.data, walk.settings.differences(walk.study.settings()))
        walk.check()
    assert len(set(walk.log)) == 10
