defaults:
  - _self_
  - model: corrnet
  - dataset: ???
  - task: transfer
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
device: auto
out: outputs
results: results

# The run store names every folder, so Hydra makes none for a job.
hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${out}/sweeps/${now:%Y-%m-%d_%H-%M-%S_%f}
    subdir: .
