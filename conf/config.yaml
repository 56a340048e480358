defaults:
  - _self_
  - model: corrnet
  - dataset: ???
  - task: transfer
  - optional recipe: ${task}/${model}
  # The tasks that have a direction share their fits, and so their tuned settings.
  - optional tuned: ${oc.select:direction,${oc.select:tuned_as,${task}}}/${dataset}/${model}
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
device: auto
out: outputs
results: results
tune: null  # search with so many trials, then run the winner
workers: auto  # processes for an experiment or a search
dry_run: false  # list what would be downloaded and run, and do neither
tensorboard: null  # a folder for each fit's loss curve
headline: ["*"]  # the metrics that a run shows first; each task names its own
rank_by: ???  # the validation metric that ranks a sweep; each task names its own
tuned_by: null  # a file of tuned settings may say here how they were chosen

# The run store names every folder, so Hydra makes none for a job.
hydra:
  callbacks:
    summary:
      _target_: corrnet_lab.cli.sweeps.Summary
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${folder:${out}}/sweeps/${now:%Y-%m-%d_%H-%M-%S_%f}
    subdir: .
