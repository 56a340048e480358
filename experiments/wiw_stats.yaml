# Deep Partial CCA: the entries of Word Image Word, by part of speech
title: "DPCCA: the size of Word Image Word"
dataset: WIW
paper_data:
  settings: [dataset=wiw, dataset.file, dataset.vectors]
overrides: [task=word_counts]
partial: true
quantity: Entries
header: [POS]
decimals: {EN-DE: 0, EN-IT: 0, EN-RU: 0}
columns:
  EN-DE: {metric: total, overrides: [dataset.language=de]}
  EN-IT: {metric: total, overrides: [dataset.language=it]}
  EN-RU: {metric: total, overrides: [dataset.language=ru]}
rows:
  "N": {metrics: [nouns, nouns, nouns], paper: [4606, 4735, 4106]}
  A: {metrics: [adjectives, adjectives, adjectives], paper: [405, 416, 348]}
  V: {metrics: [verbs, verbs, verbs], paper: [392, 400, 227]}
  AVB: {metrics: [adverbs, adverbs, adverbs], paper: [167, 161, 142]}
  PP: {metrics: [prepositions, prepositions, prepositions], paper: [12, 12, 9]}
  TOTAL: {metrics: [total, total, total], paper: [5598, 5740, 4838]}
notes:
  - Nouns, adjectives, verbs, adverbs and prepositions. The published totals are slightly above the sums of their columns.
  - The default data is a stand-in, Mulberry symbols. Its verbs are marked by its makers; the other classes are model-labelled, and an unlisted label counts as a noun.
  - dataset=wiw counts the authors' files, which do not give the classes.
