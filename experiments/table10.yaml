# Document classification, by the number of sentences in a bag
title: "Table 10: merging adjacent sentences"
dataset: [Reuters, KlementievFolders]
paper_data:
  settings: [dataset=reuters, dataset=klementiev, dataset.folder, dataset.translations]
overrides: [task=cldc, model=corrnet]
fixed: [dataset.merge]
tolerance: 3
quantity: Accuracy on documents (%)
header: [Model, "# sent."]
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
  CorrNet | 5: {overrides: [dataset.merge=5], paper: [91.75, 72.78, 84.64, 74.2, 49.02, 64.4]}
  CorrNet | 25: {overrides: [dataset.merge=25], paper: [88.0, 64.5, 78.1, 70.02, 68.3, 54.68]}
  CorrNet | 50: {overrides: [dataset.merge=50], paper: [90.2, 49.2, 82.44, 75.5, 38.2, 67.38]}
notes:
  - Accuracy in percent with 1,000 training documents, over 10 draws of those. The balanced score is the mean of the four classes' recalls.
  - The default data is a stand-in, Wikinews, whose scores cannot be compared with the published ones. dataset=reuters runs the paper's.
  - All rows have the settings of Table 8's CorrNet, with its departures from the paper, which were chosen for 5 sentences. An epoch with 25 or 50 has a fifth or a tenth of the updates.
