# Cross-language document classification
title: "Table 8: cross-language document classification"
dataset: [Reuters, KlementievFolders]
paper_data:
  settings: [dataset=reuters, dataset=klementiev, dataset.folder, dataset.translations]
overrides: [task=cldc]
tolerance: 3
quantity: Accuracy on documents (%)
columns:
  EN → DE: {metric: accuracy, overrides: [direction=en_de], panel: Natural class priors}
  DE → EN: {metric: accuracy, overrides: [direction=de_en], panel: Natural class priors}
  EN → FR: {metric: accuracy, overrides: [direction=en_fr], panel: Natural class priors}
  FR → EN: {metric: accuracy, overrides: [direction=fr_en], panel: Natural class priors}
  EN → ES: {metric: accuracy, overrides: [direction=en_es], panel: Natural class priors}
  ES → EN: {metric: accuracy, overrides: [direction=es_en], panel: Natural class priors}
  "EN → DE, balanced": {metric: balanced_accuracy, overrides: [direction=en_de], panel: Balanced classes}
  "DE → EN, balanced": {metric: balanced_accuracy, overrides: [direction=de_en], panel: Balanced classes}
  "EN → FR, balanced": {metric: balanced_accuracy, overrides: [direction=en_fr], panel: Balanced classes}
  "FR → EN, balanced": {metric: balanced_accuracy, overrides: [direction=fr_en], panel: Balanced classes}
  "EN → ES, balanced": {metric: balanced_accuracy, overrides: [direction=en_es], panel: Balanced classes}
  "ES → EN, balanced": {metric: balanced_accuracy, overrides: [direction=es_en], panel: Balanced classes}
  "Mean, balanced":
    panel: Balanced classes
    mean_of:
      ["EN → DE, balanced", "DE → EN, balanced", "EN → FR, balanced",
       "FR → EN, balanced", "EN → ES, balanced", "ES → EN, balanced"]
rows:
  CorrNet: {overrides: [model=corrnet], paper: [91.8, 74.2, 84.6, 74.2, 49.0, 64.4]}
  Klementiev et al.:
    overrides: [model=multitask_lm, dataset.monolingual=true, model.epochs=4]
    paper: [77.6, 71.1, 74.5, 61.9, 31.3, 63.0]
  MT: {overrides: [model=gloss], paper: [68.1, 67.4, 76.3, 71.1, 52.0, 58.4]}
  MT by t5-small:
    overrides: [model=gloss, dataset.translator=google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4]
    paper: [68.1, 67.4, 76.3, 71.1, 52.0, 58.4]
    like_for_like: false
  Majority Class: {overrides: [model=raw, task.classifier=majority], paper: [46.8, 46.8, 22.5, 25.0, 15.3, 22.2]}
  Hermann and Blunsom: {overrides: [model=bicvm], paper: [88.1, 79.1], like_for_like: false}
  CL-LSI: {overrides: [model=cl_lsi], extra: true}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus], extra: true}
claims:
  - says: CorrNet beats Klementiev et al. in every direction
    above: [[CorrNet, Klementiev et al.]]
    columns: [EN → DE, DE → EN, EN → FR, FR → EN, EN → ES, ES → EN]
notes:
  - Accuracy in percent with 1,000 training documents, over 10 draws of those. The balanced score is the mean of the four classes' recalls.
  - The default data is a stand-in, Wikinews, whose scores cannot be compared with the published ones. dataset=reuters runs the paper's.
  - Unlike the paper's, CorrNet's correlation is taken before the activation, as in its authors' code. On Wikinews its lambda is tuned, to 16 from English to German and to 4 in the other directions, where the paper has 4 throughout.
  - On Wikinews, CorrNet trains for 10 epochs, and its output biases start from the words' frequencies.
  - t5-small learnt from outside data, and is not the paper's system. It translates the English side greedily, whether that trains or tests, up to 10 sentences of 128 tokens for each document. It knows no Spanish, so those cells are n/a.
  - All word vectors have 40 dimensions. Hermann and Blunsom's published values are for 128, and a third language.
  - Klementiev's language models also read the monolingual documents, as theirs did. The other rows learn from parallel text alone.
  - On Wikinews, the language models, Hermann and Blunsom, CL-LSI and CorrNetPlus had 12 trials of the tuner in each direction, scored on the source language alone. The language models train for 4 epochs, and Hermann and Blunsom's model and CorrNetPlus for at most 20. No row has stems.
  - CorrNet's settings there are the best of four, which about 25 earlier validation runs had placed.
