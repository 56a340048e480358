# Cross-modal retrieval on Wikipedia's images and articles, against its published values
title: "Wikipedia: mean average precision"
dataset: Wikipedia
tune: 12
fixed: [dataset]
overrides: [task=class_retrieval]
decimals: {Image query: 3, Text query: 3}
tolerance: 0.02
columns:
  Image query:
    {metric: first_query_map, overrides: &split ["dataset.split={x}", "+tuned_as=split{x}"], mean_over: &ten [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
  Text query: {metric: second_query_map, overrides: *split, mean_over: *ten}
rows:
  CCA: {overrides: [model=cca], paper: [0.252, 0.202]}
  KCCA: {overrides: [model=kcca], paper: [0.269, 0.221]}
notes:
  - The mean over ten random splits, each tuned within its own training rows. The published values are from Table 1 of Rasiwasia et al. (2014), on other splits. The tolerance is about twice their spread over splits.
  - Of a split's 2,173 training rows, 435 validate and are not learnt from. KCCA has the chi-squared kernel. Validation also chooses a weighting of the components, which the published models lack.
