# @package _global_
# Per-unit and canonical sums of correlations between the halves
defaults:
  - override /dataset: mnist

rank_by: val_canonical_correlation
headline: [sum_correlation, canonical_correlation]
task:
  _target_: corrnet_lab.tasks.correlation.Correlation
