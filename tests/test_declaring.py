"""A setting is declared once, and the registry reads it without importing its class."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from samples import paired, small, with_third_view

from corrnet_lab import CCA, DCCA, CorrNetLabError, Dataset, MultiViewModel, adapt, search_space, setting
from corrnet_lab.cli.reference import reference
from corrnet_lab.conformance.samples import views_for
from corrnet_lab.declaring import Range, settings_of
from corrnet_lab.registry import KINDS, built_in, name_of, real

ROOT = Path(__file__).parents[1]
OUTLINES = {f"{kind}={name}": cls for kind in KINDS for name, cls in built_in(kind).items()}


@pytest.mark.parametrize("name", OUTLINES)
def test_an_outline_has_the_settings_of_its_class_and_each_has_help(name):
    def seen(cls):
        return [
            (key, each.default, each.help, str(each.valid), each.search, each.config)
            for key, each in settings_of(cls).items()
        ]

    outline, cls = OUTLINES[name], real(OUTLINES[name])
    assert seen(outline) == seen(cls)
    assert all(
        getattr(outline, key, 0) == getattr(cls, key, 0) for key in ("deterministic", "dataset", "rank_by", "config")
    )
    assert all(each.help and each.valid.allows(each.default) for each in settings_of(cls).values())


@pytest.mark.parametrize("name", ["corrnet", "dcca", "bicvm", "image_pivoting"])
def test_every_declared_choice_can_be_fitted(name):
    model = small(real(OUTLINES[f"model={name}"]), epochs=1, word_size=4, batch_size="full")
    views = with_third_view(model, views_for(model))
    for key in settings_of(type(model)).keys() & {"activation", "optimizer", "composition", "similarity", "correlate"}:
        for choice in settings_of(type(model))[key].valid.also:
            assert choice in ("auto", small(model, **{key: choice}).fit(views).recipe_[key])


class Mine(DCCA):
    epochs = 7
    weight: float = setting(1, search=(0.1, 10))
    depth: int = setting(2, "Layers.", (1, 9), search=(1, 4))
    kind = setting("a", valid=["a", "b"])
    plain: bool = False


def test_a_subclass_adds_settings_and_changes_defaults():
    assert (Mine().epochs, Mine(epochs=3).epochs, DCCA().epochs) == (7, 3, "auto")
    assert Mine(weight=0.5).get_params().keys() - DCCA().get_params().keys() == {"weight", "depth", "kind", "plain"}
    Mine(weight=0.5).check_params()
    assert [search_space(Mine)[key] for key in ("weight", "depth")] == [
        Range(0.1, 10, True, False),
        Range(1, 4, False, True),
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": 0}, "at least 1 or 'auto'"),
        ({"weight": "x"}, "a number"),
        ({"depth": 10}, "at most 9"),
        ({"kind": "c"}, "'a' or 'b'"),
        ({"plain": 1}, "True or False"),
    ],
)
def test_each_declaration_is_checked(settings, message):
    with pytest.raises(CorrNetLabError, match=message):
        Mine(**settings).check_params()


def test_a_constructor_by_hand_and_a_dataclass_have_settings_too():
    class ByHand(CCA):
        def __init__(self, reg=0.5, extra=2):
            self.reg, self.extra = reg, extra

    @dataclass
    class Rows(Dataset):
        sizes: list = field(default_factory=lambda: [1])

        def load(self): ...

    assert {key: each.default for key, each in settings_of(ByHand).items()} == {"reg": 0.5, "extra": 2}
    assert (Rows().sizes, Rows([2]).sizes) == ([1], [2])


def test_keywords_that_a_clone_would_lose_are_refused():
    class Passes(CCA):
        def __init__(self, **others):
            super().__init__(**others)

    with pytest.raises(CorrNetLabError, match="would lose its"):
        Passes(reg=1)


class Shrunk(MultiViewModel):
    reg: float = setting(1e-9, search=(1e-3, 10.0))

    def _fit(self, data):
        self.weights_ = CCA(3, self.reg).fit(data.views).weights_

    def _encoder(self, view):
        return lambda rows: rows @ self.weights_[view]


def test_a_plug_ins_ridge_is_chosen_from_its_range():
    assert adapt(Shrunk(), paired(60, (40, 40), noise=2)).reg in (0.1, 1, 10)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Barlow", "barlow"), ("BarlowTwins", "barlow_twins"), ("DeepCCA", "deep_cca"), ("VICReg", "vic_reg")],
)
def test_a_name_is_the_class_in_snake_case(name, expected):
    assert name_of(type(name, (), {})) == expected


def test_the_reference_says_nothing_that_the_declarations_do_not():
    """A new class may be missing from it."""
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    rows = {line for line in page.splitlines() if line.startswith(("|", "#"))}
    assert len(rows) > 100
    assert rows <= set("".join(reference()).splitlines())


def test_no_task_imports_a_concrete_model_or_probes_one():
    folders = {cls.__module__.rpartition(".")[0] for cls in built_in("model").values()} - {"corrnet_lab.models"}
    concrete = (*folders, "corrnet_lab.models.concatenation", "corrnet_lab.models.neural")
    for path in (file for folder in ("tasks", "analysis") for file in (ROOT / "corrnet_lab" / folder).glob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert node.module != "corrnet_lab" or [each.name for each in node.names] == ["checks"], path
                assert not node.module.startswith(concrete), path
            if isinstance(node, ast.Call) and ast.unparse(node.func) in (
                "isinstance",
                "issubclass",
                "hasattr",
                "getattr",
            ):
                assert ast.unparse(node.func).startswith("is"), f"{path}:{node.lineno}"
                assert not re.search("model|fit|part", ast.unparse(node), re.I), f"{path}:{node.lineno}"
