"""What was understood of a data set, with a way to correct each part of it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, Report, description_text
from workbench.data.description import keep_description
from workbench.data.names import plain
from workbench.ui import style
from workbench.ui.data.draft import Draft, Look
from workbench.ui.data.groups import Groups, group_form, patterns_in, suggested_groups
from workbench.ui.data.legend import class_table, column_key, column_tables
from workbench.ui.data.options import options_form, with_option
from workbench.ui.markup import button, heading, select, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State
from workbench.ui.view import View

_TITLE = "What was understood"
_WELCOME = (
    "Choose a folder or a file on the left, or drop one. You see here how it is read, and can "
    "correct that, before anything is trained.",
    "Photographs can come with masks, with COCO, VOC, YOLO or LabelMe files, or in a folder for "
    "each class. Tables can be CSV, Excel, Parquet, .mat or .npz files.",
)
_TASKS = {"localize": "Localize objects in {:,} photographs", "classify": "Classify {:,} items"}
_SPLITS = {False: "as the files give it", True: "drawn by a seed"}
_MOST_MESSAGES = 30
_FLAG_OF_A_CONTROL = re.compile(r"\. [A-Z][\w ]+: --(rename|columns|label-column) .*")


class Understood(View):
    """Shows a `Draft`, and passes the visitor's corrections on to it."""

    def __init__(self, state: State, draft: Draft) -> None:
        super().__init__()
        self._access, self._draft = state.access, draft
        self._sought = self._file = self._kept = ""
        self._new_view: dict[str, str] = {}
        self.pane = HtmlPane(
            {
                "train": lambda _: draft.train(),
                "stop": lambda _: draft.job.cancel(),
                "others": lambda _: draft.show_others(),
                "reset": lambda _: draft.read_with(ReadOptions()),
                "layout": lambda name: draft.read_with(ReadOptions(layout=name)),
                "split": lambda is_drawn: draft.correct(ignore_split=is_drawn),
                "rename": lambda key, name: draft.correct(rename={key: name}),
                "remedy": lambda title: draft.correct(**draft.seen.report.remedies.get(title, {})),
                "meaning": self._give_meaning,
                "role": self._give_role,
                "new_view": self._type_new_view,
                "add_view": self._add_view,
                "view_name": self._rename_view,
                "view_columns": self._regroup,
                "ungroup": lambda name: self._regroup(name, ""),
                "group_by_name": lambda _: self._group(suggested_groups(draft.seen.report)),
                "option": self._set_option,
                "seek": self._seek,
                "name_file": self._name_file,
                "save": self._save,
                "download": self._download,
            }
        )
        self._card = style.card(self.pane, styles={"flex": "1 1 0"})
        draft.param.watch(lambda *_: self._forget(), "source")
        draft.param.watch(
            lambda *_: self._show(), ["seen", "is_current", "complaint", "is_trained"]
        )
        draft.job.param.watch(lambda *_: self._show(), ["running", "fraction"])
        self._show()

    def __panel__(self) -> pn.Column:
        return self._card

    def _give_meaning(self, key: str, role: str) -> None:
        own = "other" if key == "background" else key
        self._draft.correct(rename={key: own if role == "class" else role})

    def _give_role(self, place: str, role: str) -> None:
        options, report = self._draft.options, self._draft.seen.report
        column = report.columns[int(place)]
        key, roles = column_key(column, report), dict(options.columns)
        if role == "label":
            roles.pop(key, None)
            options = replace(options, label_column=key)
        else:
            roles[key] = role
            options = replace(options, label_column=None) if column.role == "label" else options
        self._draft.read_with(replace(options, columns=tuple(roles.items())))

    def _type_new_view(self, part: str, text: str) -> None:
        self._new_view[part] = text
        self._show()

    def _add_view(self, _: None) -> None:
        typed, self._new_view = self._new_view, {}
        name, text = typed.get("name", "").strip(), typed.get("columns", "")
        new = name, patterns_in(text, self._draft.seen.report)
        if not all(new):
            self._draft.complaint = "Give the new view a name and some columns."
        if not all(new) or not self._group([*self._draft.options.views, new]):
            self._new_view = typed
            self._show()

    def _rename_view(self, old: str, new: str) -> None:
        self._group(
            [(new if name == old else name, own) for name, own in self._draft.options.views]
        )

    def _regroup(self, name: str, text: str) -> None:
        """A group that is given no columns is removed."""
        groups = dict(self._draft.options.views) | {
            name: patterns_in(text, self._draft.seen.report)
        }
        self._group({name: patterns for name, patterns in groups.items() if patterns})

    def _group(self, groups: Groups | list[Any]) -> bool:
        try:
            self._draft.read_with(replace(self._draft.options, views=groups))
        except WorkbenchError as error:
            self._draft.complaint = str(error)
        return not self._draft.complaint

    def _set_option(self, name: str, value: Any) -> None:
        try:
            self._draft.read_with(with_option(self._draft.options, name, value))
        except WorkbenchError as error:
            self._draft.complaint = str(error)

    def _seek(self, text: str) -> None:
        self._sought = text.strip()
        self._show()

    def _name_file(self, text: str) -> None:
        self._file, self._kept = text, ""
        self._show()

    def _forget(self) -> None:
        self._sought = self._file = self._kept = ""
        self._new_view = {}

    def _save(self, _: None) -> None:
        seen = self._draft.seen
        if self._draft.can_train and self._may_save(seen):
            file = self._access.place_for(self._file or _default_file(seen))
            try:
                keep_description(file, seen.path, self._draft.options)
                self._kept = f"Saved. Open {file} wherever you would open the data."
            except WorkbenchError as error:
                self._kept = str(error)
            self._show()

    def _download(self, _: None) -> None:
        if self._draft.can_train:
            path = self._draft.seen.path
            text = description_text(
                path.name if self._access.dropped.holds(path) else path, self._draft.options
            )
            self.pane.download(_default_file(self._draft.seen).name, text.encode())

    def _may_save(self, seen: Look) -> bool:
        return not self._access.confined and not self._access.dropped.holds(seen.path)

    def _show(self) -> None:
        draft, seen = self._draft, self._draft.seen
        train = button("Train on it", "train", None, "primary", disabled=not draft.can_train)
        busy = draft.job.running and tag("div.busy", progress_of(draft.job, "stop"))
        name = plain(seen.path.name) if seen else ""
        parts: list[Any] = [heading(_TITLE, name, busy, seen is not None and train)]
        parts.append(
            tag(
                "div",
                bool(draft.complaint) and tag("div.alert", tag("p", draft.complaint), role="alert"),
            )
        )
        if seen is not None:
            parts.append(
                tag(
                    "div.stack.sections" + ".outdated" * (not draft.is_current),
                    self._sections(seen),
                )
            )
        elif not draft.job.running:
            parts += [tag("p.muted", words) for words in _WELCOME]
        facts = {
            "view": "understood",
            "source": draft.source,
            "data": name,
            "running": draft.job.running,
        }
        self.pane.show(tag("div.stack.pinned", parts), **facts)

    def _sections(self, seen: Look) -> list[Any]:
        """Each in a place of its own, so that a field keeps the focus when another part goes."""
        report = seen.report
        sections = (
            report.task is not None and self._summary(seen),
            bool(report.problems) and self._problems(seen),
            bool(report.warnings)
            and tag("ul.warnings", self._messages(seen, report.warnings, "li")),
            bool(seen.previews) and _previews(seen),
            bool(report.legend)
            and (tag("h3", f"Classes ({len(report.classes):,})"), class_table(report)),
            bool(report.columns) and self._columns(report),
            bool(report.views or self._draft.options.views)
            and group_form(report, self._draft.options, self._new_view),
            options_form(self._draft.options, self._access.confined),
            not report.problems and self._keeping(seen),
        )
        return [tag("section.stack", section, hidden=not section) for section in sections]

    def _summary(self, seen: Look) -> list[Any]:
        report, options = seen.report, self._draft.options
        layout: Any = seen.layouts.get(str(report.layout), report.format)
        if len(seen.layouts) > 1:
            layout = select("layout", seen.layouts, report.layout, aria_label="Layout")
        can_choose = options.ignore_split or (seen.dataset and seen.dataset.given_split)
        choice = bool(can_choose) and select(
            "split", _SPLITS, options.ignore_split, aria_label="Split"
        )
        split = report.split or ("None can be made." if seen.is_checked else "…")
        rows = {
            "Task": tag("b", _TASKS[str(report.task)].format(report.items)),
            "Layout": [tag("div", layout), self._messages(seen, report.notes, "p.muted")],
            "Split": [choice, " ", split],
        }
        return [
            tag("dl.facts", [(tag("dt", title), tag("dd", row)) for title, row in rows.items()])
        ]

    def _problems(self, seen: Look) -> Markup:
        """The buttons take the place of the flags that the messages end with."""
        report = seen.report
        causes = [problem.partition("\n  ")[0] for problem in report.problems]
        remedies = tag("div.line", [button(_as_choice(t), "remedy", t) for t in report.remedies])
        return tag(
            "div.alert", tag("div", self._messages(seen, causes, "p"), remedies), role="alert"
        )

    def _messages(self, seen: Look, messages: list[str], element: str) -> list[Markup]:
        """Paths start at the data set, whose own may be long, or that of an upload."""
        above = str(seen.path.parent / "_")[:-1]
        shown = [
            plain(each.replace(above, "") if len(above) > 3 else each)
            for each in messages[:_MOST_MESSAGES]
        ]
        shown = [_FLAG_OF_A_CONTROL.sub(". You can change that below.", each) for each in shown]
        rest = len(messages) - len(shown)
        return [tag(element, each) for each in shown + [f"And {rest:,} more."] * bool(rest)]

    def _columns(self, report: Report) -> list[Markup]:
        hints = {"placeholder": "Find a column", "aria_label": "Find a column"}
        seek = tag("input", type="text", value=self._sought, data_change="seek", **hints)
        title = tag(
            "div.line", tag("h3", f"Columns ({len(report.columns):,})"), tag("div.tools", seek)
        )
        return [title, tag("div.columns", column_tables(report, self._sought))]

    def _keeping(self, seen: Look) -> list[Any]:
        is_off = not self._draft.can_train
        hints = {"aria_label": "The YAML file's path", "style": "flex:1"}
        box = tag(
            "input",
            type="text",
            value=self._file or _default_file(seen),
            data_change="name_file",
            **hints,
        )
        saving = self._may_save(seen) and (box, button("Save YAML", "save", disabled=is_off))
        words = "A YAML file opens the data like this: here, on the command line and in Python."
        words += " Put it beside your own copy of the data." * self._access.dropped.holds(seen.path)
        return [
            tag("h3", "Keep this reading"),
            tag("div.line", saving, button("Download YAML", "download", disabled=is_off)),
            tag("p" if self._kept else "p.muted", self._kept or words, role="status"),
        ]


def _default_file(seen: Look) -> Path:
    return seen.path.parent / f"{seen.path.stem if seen.path.is_file() else seen.path.name}.yaml"


def _as_choice(title: str) -> str:
    """A remedy's title as a button says it, without its leading If or To."""
    words = title.removeprefix("If ").removeprefix("To ")
    return words[:1].upper() + words[1:]


def _previews(seen: Look) -> list[Markup]:
    is_scenes = seen.report.task == "localize"
    figures = [
        tag(
            "figure",
            tag("img", src=picture, alt=name),
            tag("figcaption.clipped", caption),
            title=name,
        )
        for picture, caption, name in seen.previews
    ]
    title = tag("h3", "Photographs under their labels" if is_scenes else "Photographs")
    key = is_scenes and tag(
        "span.caption", "Classes are tinted, and unlabelled pixels are hatched."
    )
    others = tag("div.tools", button("Show others", "others", None, "quiet"))
    return [
        tag("div.line", title, key, others),
        tag("div.previews" + ".small" * (not is_scenes), figures),
    ]
