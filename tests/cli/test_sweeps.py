import pandas as pd
import pytest

from corrnet_lab import CorrNet
from corrnet_lab.reports.sweep import Job, summarize, summary_csv, summary_text


def job(setting, seed, validation, test=0.0, rank_by="val_transfer", **more):
    metrics = {} if validation is None else {rank_by: validation, "transfer": test}
    return Job({"model": "cca", "model.reg": setting, "seed": str(seed)} | more, rank_by, metrics)


def test_seeds_are_grouped_and_ranked_on_validation_and_not_on_test():
    table = summarize([job("a", 0, 50, 99), job("a", 1, 54, 97), job("b", 0, 53, 1), job("b", 1, 53, 2)])
    assert table[["rank", "model.reg", "score", "n", "transfer"]].values.tolist() == [
        [1, "b", 53, 2, 1.5],
        [2, "a", 52, 2, 98],
    ]
    assert table["score_std"].tolist() == pytest.approx([0, 8**0.5])
    assert "98" not in summary_text(table)


def test_errors_rank_from_low_to_high_and_each_task_ranks_alone():
    errors = [job(name, 0, value, rank_by="val_cross_norm", task="r") for name, value in [("a", 5), ("b", 4)]]
    table = summarize([*errors, job("a", 0, 5, task="t"), job("b", 0, 4, task="t")])
    assert table.query("rank == 1")[["task", "model.reg"]].values.tolist() == [["r", "b"], ["t", "a"]]


def test_settings_that_failed_for_one_seed_cannot_win():
    table = summarize([job("a", 0, 99), job("a", 1, None), job("b", 0, 1), job("b", 1, 1)])
    assert table[["model.reg", "failed"]].values.tolist() == [["b", 0], ["a", 1]]
    assert table["rank"].isna().tolist() == [False, True]


def test_a_run_that_a_search_repeats_counts_once():
    assert summarize([job("a", 0, 50), job("a", 0, 50), job("b", 0, 1)])["n"].tolist() == [1, 1]


def test_a_setting_stays_text_in_a_spreadsheet():
    text = summary_csv(summarize([job("=1+1", 0, 2), job("-1", 0, 1)]))
    assert [line.split(",")[1] for line in text.splitlines()[1:]] == ["'=1+1", "-1"]


def summaries(folder):
    return [pd.read_csv(path) for path in sorted(folder.glob("outputs/sweeps/*/summary.csv"))]


def test_a_stopped_sweep_resumes_and_ends_with_a_summary(cli, tmp_path, monkeypatch):
    fit, fitted = CorrNet.fit, []

    def stop_at_the_third(self, *arguments, **options):
        fitted.append((self.corr_weight, self.random_state))
        if len(fitted) == 3:
            raise KeyboardInterrupt
        return fit(self, *arguments, **options)

    monkeypatch.setattr(CorrNet, "fit", stop_at_the_third)
    command = ["-m", "model.epochs=1", "model.corr_weight=1,2", "seed=0,1"]
    assert cli(*command)[0] == 130
    code, out, _ = cli(*command)
    assert (code, fitted) == (0, [(1, 0), (1, 1), (2, 0), (2, 0), (2, 1)])
    (table,) = summaries(tmp_path)
    assert table["n"].tolist() == [2, 2]
    assert table["score"].tolist() == sorted(table["val_transfer"], reverse=True)
    assert "summary.csv" in out.splitlines()[-1]


def test_a_failed_job_is_reported_at_once_and_stops_no_other(cli, tmp_path):
    code, _, err = cli("-m", "model=cca", "model.reg=-1,0.1")
    assert code == 1
    assert err.index("reg=-1 is not valid") < err.index("Fitting CCA") < err.index("1 of 2 jobs failed")
    assert summaries(tmp_path)[0]["n"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("metric", "message"), [("transfer", "not a validation metric"), ("val_transfr", "'val_transfer'?")]
)
def test_only_a_validation_metric_of_the_task_can_rank(cli, metric, message):
    code, _, err = cli("-m", "model=cca", f"rank_by={metric}")
    assert code == 1
    assert message in err
