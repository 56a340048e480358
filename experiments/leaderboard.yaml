# Eight models with the same search, inputs and steps on every benchmark
title: "Leaderboard"
dataset: [MNIST, NoisyMNIST, Wikipedia, MFeat]
tune: 12
as_recorded: true
ranked: true
fixed: [dataset]
figure: fit_times
decimals: {Wikipedia: 3}
columns:
  MNIST transfer: {metric: transfer, overrides: [task=mnist_transfer, +tuned_as=transfer_with_steps]}
  MNIST canonical sum: {metric: canonical_correlation, overrides: [task=mnist_correlation, +tuned_as=correlation_with_steps]}
  Noisy MNIST: {metric: svm_error, overrides: [task=classification]}
  Wikipedia:
    {metric: map, overrides: [task=class_retrieval, "dataset.split={x}", "+tuned_as=split{x}"], mean_over: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
  mfeat: {metric: r1, overrides: [task=retrieval, "dataset=mfeat_{x}"], mean_over: [fou_kar, fou_zer, fac_zer]}
  Multi30k task 1: {metric: r1, overrides: [task=caption_retrieval]}
  Multi30k task 2: {metric: r1, overrides: [task=caption_retrieval, dataset=multi30k_task2_bags]}
  Word retrieval: {metric: r1, overrides: [task=word_retrieval]}
  Documents:
    metric: balanced_accuracy
    overrides: [task=cldc, dataset=wikinews_monolingual, "direction={x}"]
    mean_over: [en_de, de_en, en_fr, fr_en, en_es, es_en]
  Look-alikes: {metric: look_alike_f1, overrides: [task=transliteration]}
  Bigrams: {metric: average, overrides: [task=bigram_similarity]}
  SimLex: {metric: all, overrides: [task=simlex]}
rows:
  CCA: {overrides: [model=cca]}
  KCCA: {overrides: [model=nkcca]}
  DCCA: {overrides: [model=dcca]}
  DCCAE: {overrides: [model=dccae]}
  CorrAE: {overrides: [model=corr_ae]}
  CorrNet: {overrides: [model=corrnet]}
  InfoNCE: {overrides: [model=infonce]}
  CorrNetPlus: {overrides: [model=corrnet_plus], extra: true}
notes:
  - CorrNetPlus is ours. KCCA is the Nystrom form. Within a column, all rows have the same training rows, inputs, steps and limit on dimensions; conf/benchmarks.yml lists them.
  - Scores are in percent, except for Wikipedia's mean average precision. Noisy MNIST's is an error, so lower is better. The columns from Multi30k on have stand-in data or word vectors. SimLex takes the settings that word retrieval chose.
  - On MNIST's halves, each column has its own search, and the transfer is the mean of both directions. All rows are offered neighbours as partners and shifts, and none a convolutional encoder.
  - On noisy MNIST, each search chooses among 10, 20 and 30 dimensions. No row is offered shifts, neighbours or convolutions.
  - On Multi30k task 2, all rows read the 4,000 commonest words of all 29,000 photos' descriptions, without stems. The networks get at most 4 epochs.
  - On documents, each of six directions has its own search, on the source language's labels. All rows read the 4,000 commonest words, without stems, and may smooth their word vectors over the monolingual documents.
  - Fit times are rough. Each is the median over a cell's fits, on one thread of a CPU without bfloat16 and beside other work. They leave out the search. On Multi30k task 2, DCCA is faster than shown.
