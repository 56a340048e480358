# @package _global_
# Documents are sums of word vectors, in the 40 dimensions that every row has.
model:
  n_components: 40
  hidden: []
