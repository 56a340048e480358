# @package _global_
# Fit your own files; write the model, the embeddings and a report
defaults:
  - override /dataset: files

rank_by: val_canonical_correlation
headline: [overall_p_value, n_significant, first_correlation]
task:
  _target_: corrnet_lab.tasks.own.embed.Embed
  # These follow the data, unless you set them.
  adapt: [n_components, hidden, n_features, batch_size, epochs, reg]
