"""Saved models and records. The files in fixtures/ were written by released versions: never regenerate them."""

import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from samples import MODELS, UNUSUAL, WORD_MODELS, assert_same, paired
from texts import parallel, word_model_outputs
from unusual import unusual_outputs

from corrnet_lab import CCA, CorrNetLabError, load
from corrnet_lab.archive import read_archive, write_archive
from corrnet_lab.models.saving import MODEL_FORMAT_VERSION
from corrnet_lab.runs.records import read_record

FIXTURES = Path(__file__).parents[1] / "fixtures"


def released(models):
    """Each model's files in every version since it was added. It must have one in today's."""
    versions = [f"v{number}" for number in range(1, MODEL_FORMAT_VERSION + 1)]
    pairs = ((model, version) for model in models for version in versions)
    return [
        (model, v)
        for model, v in pairs
        if v == versions[-1] or (FIXTURES / v / f"{model.__name__}.safetensors").exists()
    ]


@pytest.mark.parametrize(("model_class", "version"), released(MODELS))
def test_a_released_model_gives_the_outputs_that_it_gave_when_saved(model_class, version):
    model = load(FIXTURES / version / f"{model_class.__name__}.safetensors")
    expected = load_file(FIXTURES / version / f"{model_class.__name__}.outputs.safetensors")
    views = [expected["x"], expected["y"]]
    assert_same(model.transform(views), [expected["code_x"], expected["code_y"]], 1e-5)
    if "rebuilt_y" in expected:
        assert_same(model.reconstruct([views[0], None])[1:2], [expected["rebuilt_y"]], 1e-5)


@pytest.mark.parametrize(("model_class", "version"), released(WORD_MODELS + UNUSUAL))
def test_a_released_model_of_other_views_gives_the_outputs_that_it_gave_when_saved(model_class, version):
    outputs_of = unusual_outputs if model_class in UNUSUAL else word_model_outputs
    outputs = outputs_of(load(FIXTURES / version / f"{model_class.__name__}.safetensors"))
    expected = load_file(FIXTURES / version / f"{model_class.__name__}.outputs.safetensors")
    assert_same([outputs[name] for name in expected], expected.values(), 1e-5)


def test_a_version_1_corrnet_plus_of_bags_keeps_its_codes_and_says_what_it_was_trained_without(tmp_path):
    model = load(FIXTURES / "v1" / "CorrNetPlus.bags.safetensors")
    expected = load_file(FIXTURES / "v1" / "CorrNetPlus.bags.outputs.safetensors")
    assert (model.weight_decay, model.stems) == (0, False)
    model.save(tmp_path / "again")
    for opened in (model, load(tmp_path / "again")):
        assert_same(opened.transform([expected["x"], expected["y"]]), [expected["code_x"], expected["code_y"]], 1e-5)


@pytest.mark.parametrize("version", ["v1", "v2", "v3"])
def test_an_older_corrnet_plus_is_refitted_without_the_linear_start(version):
    model = load(FIXTURES / version / "CorrNetPlus.safetensors")
    assert (model.linear_start, model.fit(paired()).start_) == (False, None)


def test_a_version_1_model_is_migrated_inside_another(tmp_path):
    part, expected = (FIXTURES / "v1" / f"CorrNetPlus{end}.safetensors" for end in ("", ".outputs"))
    content = read_archive(FIXTURES / "v1" / "Concatenation.safetensors", "model", 1)
    for values in (content["params"], content["state"]):
        values |= {name: {"$model": read_archive(part, "model", 1)} for name in values if name.startswith("first")}
    write_archive(tmp_path / "both", "model", 1, content)
    expected = load_file(expected)
    assert_same([load(tmp_path / "both").first_.transform_view(expected["x"], 0)], [expected["code_x"]], 1e-5)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_model_opens_with_all_that_its_file_holds(version):
    paths = list(FIXTURES.glob(f"v{version}/*.outputs.safetensors"))
    assert len(paths) > 25
    for path in (each.with_name(each.name.replace(".outputs", "")) for each in paths):
        model, state = load(path), read_archive(path, "model", version)["state"]
        assert vars(model).keys() >= state.keys() | {"numbered_views_", "profiles_", "rotation_", "decoders_"}
        for name in state.keys() - {"recipe_", "first_", "second_"}:
            np.testing.assert_equal(getattr(model, name), state[name])


def test_an_older_model_is_checked_only_for_text_with_no_known_word():
    load(FIXTURES / "v2" / "CCA.safetensors").check_familiar([1000 * view for view in paired()])
    model = load(FIXTURES / "v2" / "CLLSI.safetensors")
    model.check_familiar(parallel())
    with pytest.raises(CorrNetLabError, match=r"no word of views\[0\]"):
        model.check_familiar(parallel()[::-1])


def test_a_version_3_model_keeps_its_rotation_and_knows_its_units():
    model = load(FIXTURES / "v3" / "CorrNet.rotated.safetensors")
    expected = load_file(FIXTURES / "v3" / "CorrNet.rotated.outputs.safetensors")
    assert_same(model.transform([expected["x"], expected["y"]]), [expected["code_x"], expected["code_y"]], 1e-5)
    model.check_familiar([expected["x"], expected["y"]])
    with pytest.raises(CorrNetLabError, match="other units"):
        model.check_familiar([1000 * expected["x"], None])


def test_a_version_1_record_opens_whole():
    path = FIXTURES / "v1" / "record.json"
    old, new = json.loads(path.read_text()), read_record(path)
    assert new["format_version"] == 2
    assert new["fit"] == old["fit"] | {"settings": None}
    assert all(new[key] == old[key] for key in old.keys() - {"format_version", "fit"})


def test_what_a_version_1_record_kept_among_its_examples_gets_fields_of_its_own(tmp_path):
    kept = {
        "adapted": {"reg": 1},
        "weighting": 2,
        "notes": ["a"],
        "remark": "b",
        "note": "c",
        "files": ["d"],
        "rows": [1],
    }
    old = json.loads((FIXTURES / "v1" / "record.json").read_text()) | {"examples": kept}
    (tmp_path / "table.json").write_text(json.dumps({"format_version": 1, "runs": {"row": [old, {"error": "e"}]}}))
    new, failed = read_record(tmp_path / "table.json")["runs"]["row"]
    found = [new[key] for key in ("chosen", "notes", "remark", "table_note", "file_sizes", "examples")]
    assert found == [{"reg": 1, "weighting": 2}, ["a"], "b", "c", {"d": 0}, kept]
    assert failed == {"error": "e"}


def test_a_model_that_was_saved_without_decoders_says_to_fit_again():
    model = load(FIXTURES / "v2" / "CCA.safetensors")
    assert not model.rebuilds
    with pytest.raises(CorrNetLabError, match="Fit it again"):
        model.reconstruct(paired())


@pytest.fixture
def saved(tmp_path):
    CCA().fit(paired()).save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "no model file"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-8]), "damaged"),
        (lambda path: path.write_bytes(pickle.dumps(CCA())), "not a corrnet-lab model"),
        (lambda path: save_file({"weight": np.ones(2)}, path), "not a corrnet-lab model"),
        (lambda path: write_archive(path, "model", 99, {}), "version 99.*Upgrade"),
        (lambda path: write_archive(path, "model", 1, {}), "damaged"),
        (lambda path: write_archive(path, "model", 2, {"model": "load"}), "holds a 'load'"),
    ],
)
def test_a_bad_model_file_is_named(saved, spoil, message):
    spoil(saved)
    with pytest.raises(CorrNetLabError, match=message):
        load(saved)


def test_a_users_own_class_opens_only_when_it_is_given(tmp_path):
    class Mine(CCA):
        pass

    Mine(np.int64(2)).fit(paired()).save(tmp_path / "model")
    with pytest.raises(CorrNetLabError, match="model_class=Mine"):
        load(tmp_path / "model")
    assert load(tmp_path / "model", Mine).n_components == 2


def test_the_library_reads_every_kind_of_array_that_is_written(tmp_path):
    kinds = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", ">f8"]
    arrays = {kind: np.arange(15).reshape(3, 5).astype(kind).T for kind in kinds}
    arrays |= {"empty": np.empty((0, 3)), "scalar": np.array(2.5), "größe": np.ones(1)}
    write_archive(tmp_path / "file", "test", 1, arrays)
    for name, array in load_file(tmp_path / "file").items():
        written = arrays.pop(name)
        np.testing.assert_array_equal(array, written.astype(written.dtype.name), strict=True)
    assert not arrays
    with pytest.raises(CorrNetLabError, match="words holds <U1"):
        write_archive(tmp_path / "file", "test", 1, {"words": np.array(["a"])})


def test_saving_copies_no_array(tmp_path):
    weights = np.ones(10**6)
    tracemalloc.start()
    try:
        write_archive(tmp_path / "file", "test", 1, {"weights": weights})
        assert tracemalloc.get_traced_memory()[1] < weights.nbytes / 10
    finally:
        tracemalloc.stop()


def test_a_failed_save_keeps_the_old_file(saved, monkeypatch):
    def disk_full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        CCA(2).fit(paired()).save(saved)
    assert load(saved).n_components == "auto"
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    ("text", "message"), [("{", "damaged"), ("[]", "damaged"), ('{"format_version": 3}', "Upgrade")]
)
def test_a_bad_record_is_named(tmp_path, text, message):
    (tmp_path / "record.json").write_text(text)
    with pytest.raises(CorrNetLabError, match=message):
        read_record(tmp_path / "record.json")
