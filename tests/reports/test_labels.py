"""No setting of the user's can make a row's label false."""

import pytest

from corrnet_lab import CorrNetLabError
from corrnet_lab.bundled import EXPERIMENTS
from corrnet_lab.reports.labels import check_labels
from corrnet_lab.reports.reading import read_experiment


def check(command):
    name, *changes = command.split()
    check_labels(read_experiment(EXPERIMENTS / f"{name}.yaml"), changes)


@pytest.mark.parametrize(
    "command",
    [
        "table4 model=cca",
        "table4 ++model._target_=corrnet_lab.CCA",
        "table4 dataset.n_train=500",
        "table2 model.corr_weight=3",
        "table2 model.n_components=5",
        "table5 model.optimizer=adam",
        "table6 model=mae",
        "table6 model.terms=[L1]",
        "table6 ~model.terms",
        "table7 model.hidden=[64]",
        "table7 model.n_components=5",
        "table8 task.classifier=perceptron",
        "table8 direction=en_de",
        "table10 dataset.merge=1",
        "cldc_monolingual dataset.monolingual=false",
        "corrnet_plus_ablation model.masking=0.5",
        "dpcca_retrieval model.variant=B",
        "dpcca_retrieval model.second=cca",
        "dpcca_controls dataset.shuffle_images=false",
    ],
)
def test_a_setting_that_a_label_states_is_refused(command):
    with pytest.raises(CorrNetLabError, match=r"would make a label false|is the axis of"):
        check(command)


@pytest.mark.parametrize(
    "command",
    [
        "table6 dataset=digits seed=0,1 model.epochs=5 model=corrnet",
        "table4 model.n_components=10 model.reg=1",
        "table7 model.epochs=1 tuned=off",
        "table11 model.n_landmarks=100",
        "table8 dataset=reuters dataset.folder=rcv",
    ],
)
def test_other_settings_are_allowed(command):
    assert check(command) is None
