# CorrNetPlus beside the papers' models, on benchmarks where their searches and inputs differ
title: "CorrNetPlus with unequal budgets"
dataset: []
decimals: {Multi30k: 0, Wikinews EN → DE: 0}
columns:
  Multi30k task 2 R@1:
    {metric: r1, overrides: [task=caption_retrieval, dataset=multi30k_task2_text], only: &captions [CCA, DCCA, CorrNetPlus], panel: Scores}
  With hub correction:
    {metric: corrected_r1, overrides: [task=caption_retrieval, dataset=multi30k_task2_text], only: *captions, panel: Scores}
  EN → DE:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=en_de], only: &pairs [CorrNet, CL-LSI, BiCVM, Gloss, CorrNetPlus], panel: Documents by direction}
  DE → EN:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=de_en], only: *pairs, panel: Documents by direction}
  EN → FR:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=en_fr], only: *pairs, panel: Documents by direction}
  FR → EN:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=fr_en], only: *pairs, panel: Documents by direction}
  EN → ES:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=en_es], only: *pairs, panel: Documents by direction}
  ES → EN:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=es_en], only: *pairs, panel: Documents by direction}
  Documents: {mean_of: [EN → DE, DE → EN, EN → FR, FR → EN, EN → ES, ES → EN], panel: Scores}
  EN → DE +:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=en_de, dataset.monolingual=true], only: &more [CorrNet, Multitask LM, CorrNetPlus], panel: Documents + by direction}
  DE → EN +:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=de_en, dataset.monolingual=true], only: *more, panel: Documents + by direction}
  EN → FR +:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=en_fr, dataset.monolingual=true], only: *more, panel: Documents + by direction}
  FR → EN +:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=fr_en, dataset.monolingual=true], only: *more, panel: Documents + by direction}
  EN → ES +:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=en_es, dataset.monolingual=true], only: *more, panel: Documents + by direction}
  ES → EN +:
    {metric: balanced_accuracy, overrides: [task=cldc, direction=es_en, dataset.monolingual=true], only: *more, panel: Documents + by direction}
  Documents +: {mean_of: [EN → DE +, DE → EN +, EN → FR +, FR → EN +, EN → ES +, ES → EN +], panel: Scores}
  Multi30k:
    {metric: fit_seconds, overrides: [task=caption_retrieval, dataset=multi30k_task2_text], only: *captions, panel: Seconds to fit}
  Wikinews EN → DE:
    {metric: fit_seconds, overrides: [task=cldc, direction=en_de], only: *pairs, panel: Seconds to fit}
rows:
  CCA: {overrides: [model=cca]}
  DCCA: {overrides: [model=dcca]}
  CorrNet: {overrides: [model=corrnet]}
  CL-LSI: {overrides: [model=cl_lsi]}
  BiCVM: {overrides: [model=bicvm]}
  Multitask LM: {overrides: [model=multitask_lm]}
  Gloss: {overrides: [model=gloss]}
  CorrNetPlus: {overrides: [model=corrnet_plus], extra: true}
notes:
  - This comparison favours CorrNetPlus, which is ours. The leaderboard is the fair one. n/a marks a model that was not run there.
  - Documents is the balanced accuracy on Wikinews over six directions. With +, the models also read the monolingual documents.
  - On Multi30k every row trains on all descriptions in all pairings. CorrNetPlus reads bags of words, and the others pretrained vectors.
  - The hub correction marks down a candidate that is near many training descriptions. It is the same for every row.
  - Tuned settings are chosen on validation data, and CorrNetPlus had many more trials than the others.
  - Documents and Documents + share their settings. CorrNetPlus's were chosen with the monolingual documents, and CorrNet's without, so Documents + favours CorrNetPlus.
  - Fit times are rough. They are on one thread of a CPU without bfloat16, beside other work, and some fits were interrupted and resumed. They include compiling, which mostly falls on the first seed.
