import json

import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from samples import ALL_MODELS

from corrnet_lab.bundled import CONF, EXPERIMENTS
from corrnet_lab.registry import name_of


def test_the_default_job_learns_the_digits_quietly(spawn, tmp_path):
    out, err = (process := spawn()).communicate()
    assert (process.returncode, err) == (0, "Fitting CorrNet on 1,000 rows.\n")
    scores = dict(line.split() for line in out.splitlines()[:-1])
    assert min(float(scores["left_to_right"]), float(scores["right_to_left"])) > 45  # chance is 10
    assert [path.name for path in tmp_path.iterdir()] == ["outputs"]


def test_help_lists_models_datasets_tasks_and_experiments(cli):
    code, out, _ = cli("--help")
    assert code == 0
    for folder in (CONF / "model", CONF / "dataset", CONF / "task", EXPERIMENTS):
        assert all(f"\n  {file.stem} " in out for file in folder.glob("*.yaml"))
    assert all(f"\n{title} (" in out for title in ("Models", "Datasets", "Tasks", "Experiments"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model=corrnt", "no model 'corrnt'. Did you mean 'corrnet'?"),
        ("task=MNIST_transfer", "Did you mean 'mnist_transfer'?"),
        ("model.corr_wieght=3", "no setting 'model.corr_wieght'. Did you mean 'corr_weight'?"),
        ("modle=cca", "Did you mean 'model'?"),
        ("model=cca model.epochs=3", "Choose from: n_components, reg"),
        ("+model.extra=1", "CorrNet has no setting 'extra'"),
        ("model.epochs=0", "epochs=0 is not valid. Use an integer of at least 1"),
        ("model.optimizer=adamw", "'sgd' or 'rmsprop' or 'adam'"),
        ("device=gpu", "device='gpu'"),
        ("seed=-1", "seed=-1"),
        ("+epochs=5", "Nothing reads the setting 'epochs'"),
        ("out=null", "out=None is not valid"),
        ("model.epochs=2 model.learning_rate=100", "Training diverged"),
        ("model.epochs=2 model.terms=[L7] model.learning_rate=100", "Training diverged"),
        ("model.epochs=2 model.optimizer=sgd model.learning_rate=1e4", "Training diverged"),
        ("-m +experiment=tabel3", "Did you mean 'table3'?"),
        ("-m experiment=figure4 model.n_components=5", "is the axis of"),
        ("-m experiment=table4 model=cca", "would make a label false"),
        ("verify=tabel4", "Did you mean 'table4'?"),
        ("verify=table4 model.epochs=1", "repeats what was recorded"),
        ("verify=table4 results=nowhere", "There are no records"),
        ("verify=table4 experiment=table4", "Give one"),
        ("dry_run=yes", "dry_run='yes' is not valid"),
        ("dry_run=true seed=0,1", "Add -m"),
        ("dry_run=true report=all", "no dry run"),
        ("dry_run=true -m model.corr_weight=interval(1,2)", "cannot list a search"),
        ("direction=de_en", "This task has no direction"),
        ("tuned=typo", "no tuned settings 'typo'"),
        ("-m experiment=tabel3", "Did you mean 'table3'?"),
        ("-m experiment=table3 sed=1", "Did you mean 'seed'?"),
        ("-m experiment=table3 model.epoch=1", "No row has the setting in 'model.epoch=1'"),
        ("-m experiment=table3 model.epochs=1,2", "sweeps only over seed="),
        ("-m experiment=table3 workers=0", "workers=0"),
        ("-m experiment=absent.yaml", "absent.yaml"),
        ("report=table3", "Make them with -m experiment=table3"),
        ("seed=0,1", "--multirun"),
        ("corrnet", "Cannot read 'corrnet'"),
        ("dataset=mnist dataset.n_train=70000", "at most 50000"),
        ("model=gloss task=mnist_reconstruction", "WordGloss does not rebuild views"),
        ("model.learning_rate=1e6", "Lower learning_rate=1e+06"),
    ],
)
def test_a_mistake_gets_a_short_remedy_and_no_result(cli, tmp_path, arguments, message):
    code, out, err = cli(*arguments.split())
    assert (code, out) == (1, "")
    assert message in err
    assert len(err.splitlines()) <= 6
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize("model_class", ALL_MODELS)
def test_each_model_has_a_config_with_all_its_settings_at_their_defaults(model_class):
    with initialize_config_dir(str(CONF), version_base="1.3"):
        config = OmegaConf.to_container(compose("config", [f"model={name_of(model_class)}"]).model)
    target = f"{model_class.__module__}.{model_class.__name__}"
    defaults = json.loads(json.dumps(model_class().get_params()))
    # On the command line a part is a model's name.
    shared = {"device": "${device}", "random_state": "${seed}", "first": "dpcca_b", "second": "noi"}
    expected = {name: shared.get(name, value) for name, value in defaults.items()}
    assert config == expected | {"_target_": target}
