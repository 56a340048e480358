"""A paragraph for a paper's methods, from a record."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from corrnet_lab.data.pretrained.hub import name_of, revision_of
from corrnet_lab.runs.records import Record

REFERENCES = {
    "Andrew et al. 2013": "Deep canonical correlation analysis. ICML.",
    "Bach and Jordan 2002": "Kernel independent component analysis. Journal of Machine Learning Research 3, 1-48.",
    "Bauer and Köhne 1994": "Evaluation of experiments with adaptive interim analyses. Biometrics 50, 1029-1041.",
    "Chandar et al. 2016": "Correlational neural networks. Neural Computation 28, 257-285.",
    "Efron 1979": "Bootstrap methods: another look at the jackknife. Annals of Statistics 7, 1-26.",
    "Hatch et al. 2006": "Within-class covariance normalization for SVM-based speaker recognition. Interspeech.",
    "Horst 1961": "Relations among m sets of measures. Psychometrika 26, 129-149.",
    "Hotelling 1936": "Relations between two sets of variates. Biometrika 28, 321-377.",
    "Lopez-Paz et al. 2014": "Randomized nonlinear component analysis. ICML.",
    "Michaeli et al. 2016": "Nonparametric canonical correlation analysis. ICML.",
    "Rotman et al. 2018": "Bridging languages through images with deep partial canonical correlation analysis. ACL.",
    "Tucker 1958": "An inter-battery method of factor analysis. Psychometrika 23, 111-136.",
    "van den Oord et al. 2018": "Representation learning with contrastive predictive coding. arXiv:1807.03748.",
    "Vinod 1976": "Canonical ridge and econometrics of joint production. Journal of Econometrics 4, 147-166.",
    "Wang et al. 2015": "On deep multi-view representation learning. ICML.",
    "Winkler et al. 2020": "Permutation inference for canonical correlation analysis. NeuroImage 220, 117065.",
    "Witten et al. 2009": "A penalized matrix decomposition, with applications to sparse principal components and "
    "canonical correlation analysis. Biostatistics 10, 515-534.",
}
# Each model's usual name and its sources.
MODELS = {
    "CCA": ("ridge-regularised canonical correlation analysis", "Hotelling 1936; Vinod 1976"),
    "GCCA": ("ridge-regularised generalised canonical correlation analysis", "Horst 1961"),
    "PCCA": ("partial canonical correlation analysis", "Rotman et al. 2018"),
    "DPCCA": ("deep partial canonical correlation analysis", "Rotman et al. 2018"),
    "TiedCCA": ("canonical correlation analysis with tied weights", "Hatch et al. 2006"),
    "PLS": ("partial least squares", "Tucker 1958"),
    "SparseCCA": ("sparse canonical correlation analysis", "Witten et al. 2009"),
    "KCCA": ("kernel canonical correlation analysis", "Bach and Jordan 2002"),
    "NKCCA": ("Nystrom kernel canonical correlation analysis", "Lopez-Paz et al. 2014"),
    "FKCCA": ("random-feature kernel canonical correlation analysis", "Lopez-Paz et al. 2014"),
    "NCCA": ("nonparametric canonical correlation analysis", "Michaeli et al. 2016"),
    "DCCA": ("deep canonical correlation analysis", "Andrew et al. 2013"),
    "DCCAE": ("deep canonically correlated autoencoders", "Wang et al. 2015"),
    "CorrNet": ("a correlational neural network", "Chandar et al. 2016"),
    "DeepCorrNet": ("a deep correlational neural network", "Chandar et al. 2016"),
    "CorrNetPlus": ("the contrastive neural network CorrNetPlus", "van den Oord et al. 2018"),
    "InfoNCE": ("a contrastive neural network", "van den Oord et al. 2018"),
}
# These say how a fit ran, or are off.
UNSAID = ("_target_", "device", "compile", "precision", "shift", "stems")
SHOWN_NAMES = 8


def methods(record: Record) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    paragraph = " ".join([*_data(record), *_model(record), *_tests(record["examples"])])
    paragraph += f" All analyses used corrnet-lab {record['code']['version']}."
    cited = (key for key in REFERENCES if re.search(rf"[(;] ?{re.escape(key)}[;)]", paragraph))
    return paragraph, [f"{key[:-5]} ({key[-4:]}). {REFERENCES[key]}" for key in cited]


def models_of(record: Record) -> list[Any]:
    """The class and the settings of what was fitted, which may be two that `Auto` chose."""
    model = record["config"]["model"]
    used = (record.get("fit") or {}).get("settings") or model | record["chosen"]
    return record["examples"].get("members") or [[model["_target_"].rpartition(".")[2], used]]


def in_words(names: list[str]) -> str:
    names = names if len(names) <= SHOWN_NAMES else [*names[:SHOWN_NAMES], f"{len(names) - SHOWN_NAMES} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _data(record: Record) -> Iterator[str]:
    found = record["examples"]
    tables = [f"{view['file']} ({view['columns']:,} variables)" for view in found["views"]]
    yield f"We analysed {record['metrics']['n_paired']:,.0f} samples that were measured in {in_words(tables)}."
    for view, encoder in zip(found["views"], found.get("encoders") or [], strict=False):
        if encoder:
            name = PurePath(name_of(encoder)).name if PurePath(encoder).is_absolute() else name_of(encoder)
            yield f"The variables of {view['file']} were the features of {name} (revision {revision_of(encoder)[:8]})."
    for view in (view for view in found["views"] if view["counts"]):
        kept = f", and the {view['used']:,} most variable were kept" * (view["used"] < view["columns"])
        yield f"Counts in {view['file']} were scaled to the median sample total and transformed by log(1 + x){kept}."
    if found["condition"]:
        confounds = in_words(list(dict.fromkeys(name.partition("=")[0] for name in found["condition"])))
        yield f"The linear effect of {confounds} was removed from every variable by least squares."
    if found["imputed"]:
        yield "Any missing value was replaced by its variable's mean."


def _model(record: Record) -> Iterator[str]:
    def described(name: str, settings: dict[str, Any]) -> str:
        said = ((key, to) for key, to in settings.items() if key not in UNSAID and to not in (None, "auto"))
        values = ", ".join(f"{key}={to}" for key, to in said if to or key not in ("walk", "convolutional", "bag_size"))
        words, sources = MODELS.get(name, (name, None))
        return f"{words}{f' ({sources})' if sources else ''} with {values or 'its defaults'}"

    fitted = [described(*each) for each in models_of(record)]
    yield f"We fitted {' and, beside it, '.join(fitted)}."
    if rows := record["examples"].get("comparison"):
        kinds = [row["members"][0][0] for row in rows if len(row["members"]) == 1 and "skipped" not in row]
        yield (
            f"It was the simplest of the {in_words(kinds)} candidates whose matching of samples across the tables, in "
            "an inner cross-validation, was within one standard error of the best."
        )


def _tests(found: dict[str, Any]) -> Iterator[str]:
    folds, rows = found["held_out"]["folds"], found["held_out"]["rows"]
    scheme = f"{folds}-fold cross-validation" if folds > 1 else f"{rows:,} held-out samples"
    whole = ", keeping related samples together" * (found["grouped"] or found["series"])
    yield f"Correlations come from {scheme}{whole}; all preprocessing and tuning used only the training samples."
    if "components" in found:
        yield (
            f"Components were tested in order at the level {found['level']}, by {found['permutations']} permutations "
            "of held-out samples (Winkler et al. 2020)"
            + ", combined over successive folds by Fisher's method (Bauer and Köhne 1994)" * (folds > 1)
            + "."
        )
    if found["resamples"]:
        yield (
            f"Intervals of the loadings are 95% percentile intervals of {found['resamples']} bootstrap fits (Efron "
            "1979) with those settings, after matching their components by correlation."
        )
