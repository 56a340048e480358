# Deep Partial CCA: retrieving a word's translation
title: "DPCCA: word retrieval on Word Image Word"
dataset: WIW
paper_data:
  settings: [dataset=wiw, dataset.file, dataset.vectors]
tune: 12
overrides: [task=word_retrieval]
columns:
  EN → DE: {metric: en_de_r1, overrides: [dataset.language=de]}
  DE → EN: {metric: de_en_r1, overrides: [dataset.language=de]}
  EN → IT: {metric: en_it_r1, overrides: [dataset.language=it]}
  IT → EN: {metric: it_en_r1, overrides: [dataset.language=it]}
  EN → RU: {metric: en_ru_r1, overrides: [dataset.language=ru]}
  RU → EN: {metric: ru_en_r1, overrides: [dataset.language=ru]}
rows:
  DPCCA Variant A: {overrides: [model=dpcca_a, tuned=word_retrieval/mulberry/dpcca_a]}
  DPCCA Variant B: {overrides: [model=dpcca_b, tuned=word_retrieval/mulberry/dpcca_b]}
  DCCA NOI: {overrides: [model=noi, tuned=word_retrieval/mulberry/noi]}
  PCCA: {overrides: [model=pcca, tuned=word_retrieval/mulberry/pcca]}
  CCA: {overrides: [model=cca, tuned=word_retrieval/mulberry/cca]}
  GCCA: {overrides: [model=gcca, tuned=word_retrieval/mulberry/gcca]}
  DCCA: {overrides: [model=dcca, tuned=word_retrieval/mulberry/dcca]}
  Input vectors: {overrides: [model=raw], extra: true}
notes:
  - R@1 in percent among the test entries, without images. This is the task of the authors' code; they publish no values for it.
  - The default data is a stand-in, Mulberry symbols with spaCy's vectors. dataset=wiw runs the authors'.
  - All pairs have the settings that do best on Mulberry's EN-DE validation words. The input vectors of two languages are not aligned, so that row shows chance.
