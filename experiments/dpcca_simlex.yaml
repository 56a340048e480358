# Deep Partial CCA: word similarity by part of speech
title: "DPCCA: multilingual SimLex-999"
dataset: WIW
paper_data:
  settings: [dataset=wiw, dataset.file, dataset.vectors]
tune: 12
overrides: [task=simlex]
tolerance: 3
quantity: Spearman's correlation times 100
columns:
  EN - ADJ: {metric: en_adjectives, panel: English and German}
  EN - Verbs: {metric: en_verbs, panel: English and German}
  EN - Nouns: {metric: en_nouns, panel: English and German}
  DE - ADJ: {metric: de_adjectives, panel: English and German}
  DE - Verbs: {metric: de_verbs, panel: English and German}
  DE - Nouns: {metric: de_nouns, panel: English and German}
  IT - ADJ: {metric: it_adjectives, overrides: [dataset.language=it], panel: Italian and Russian}
  IT - Verbs: {metric: it_verbs, overrides: [dataset.language=it], panel: Italian and Russian}
  IT - Nouns: {metric: it_nouns, overrides: [dataset.language=it], panel: Italian and Russian}
  RU - ADJ: {metric: ru_adjectives, overrides: [dataset.language=ru], panel: Italian and Russian}
  RU - Verbs: {metric: ru_verbs, overrides: [dataset.language=ru], panel: Italian and Russian}
  RU - Nouns: {metric: ru_nouns, overrides: [dataset.language=ru], panel: Italian and Russian}
  EN - All: {metric: en_all, panel: "All pairs, and the percentage that has vectors"}
  DE - All: {metric: de_all, panel: "All pairs, and the percentage that has vectors"}
  IT - All: {metric: it_all, overrides: [dataset.language=it], panel: "All pairs, and the percentage that has vectors"}
  RU - All: {metric: ru_all, overrides: [dataset.language=ru], panel: "All pairs, and the percentage that has vectors"}
  EN - Coverage: {metric: en_coverage, panel: "All pairs, and the percentage that has vectors"}
  DE - Coverage: {metric: de_coverage, panel: "All pairs, and the percentage that has vectors"}
  IT - Coverage: {metric: it_coverage, overrides: [dataset.language=it], panel: "All pairs, and the percentage that has vectors"}
  RU - Coverage: {metric: ru_coverage, overrides: [dataset.language=ru], panel: "All pairs, and the percentage that has vectors"}
rows:
  DPCCA Variant A: {overrides: [model=dpcca_a, tuned=word_retrieval/mulberry/dpcca_a], paper: [64.0, 31.1, 36.9, 43.0, 32.1, 40.4]}
  DPCCA Variant B: {overrides: [model=dpcca_b, tuned=word_retrieval/mulberry/dpcca_b], paper: [62.6, 31.6, 38.2, 46.2, 31.9, 39.9]}
  DCCA NOI: {overrides: [model=noi, tuned=word_retrieval/mulberry/noi], paper: [61.1, 30.8, 36.1, 44.1, 29.7, 39.8]}
  PCCA: {overrides: [model=pcca, tuned=word_retrieval/mulberry/pcca], paper: [61.4, 29.6, 34.0, 30.5, 14.3, 34.0]}
  CCA: {overrides: [model=cca, tuned=word_retrieval/mulberry/cca], paper: [55.7, 29.7, 32.1, 28.4, 15.7, 34.6]}
  GCCA: {overrides: [model=gcca, tuned=word_retrieval/mulberry/gcca], paper: [63.6, 28.0, 37.8, 44.6, 27.7, 39.8]}
  DCCA: {overrides: [model=dcca, tuned=word_retrieval/mulberry/dcca], paper: [61.8, 26.1, 32.7, 40.4, 29.0, 36.2]}
  Input vectors: {overrides: [model=raw], extra: true}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus, tuned=word_retrieval/mulberry/corrnet_plus], extra: true}
notes:
  - Spearman's correlation times 100. Each half of the pairs chooses the weighting with which the other is scored. No SimLex word is in the training data.
  - English and German come from the EN-DE models, Italian from EN-IT and Russian from EN-RU. All have the settings that retrieve Mulberry's EN-DE validation words best.
  - The default data is a stand-in, Mulberry symbols with spaCy's vectors, whose scores cannot be compared with the published ones.
  - DCCA's published values are from the paper's Table 3, and the others from the slides.
