# Document classification with and without monolingual documents
title: "Section 7.3: learning from monolingual documents too"
dataset: [Reuters, KlementievFolders]
paper_data:
  settings: [dataset=reuters, dataset=klementiev, dataset.folder, dataset.translations]
  overrides: [dataset.max_pairs=500000]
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
  CorrNet with monolingual documents: {overrides: [model=corrnet, dataset.monolingual=true], paper: [87.9, 76.7]}
  CorrNet without: {overrides: [model=corrnet], paper: [86.1, 68.8]}
  Hermann and Blunsom: {overrides: [model=bicvm], paper: [83.7, 71.4]}
claims:
  - says: monolingual documents help CorrNet, which then beats Hermann and Blunsom
    above:
      - [CorrNet with monolingual documents, CorrNet without]
      - [CorrNet with monolingual documents, Hermann and Blunsom]
    columns: [EN → DE, DE → EN]
notes:
  - Accuracy in percent with 1,000 training documents, over 10 draws of those. The balanced score is the mean of the four classes' recalls.
  - The default data is a stand-in, Wikinews, whose scores cannot be compared with the published ones. dataset=reuters runs the paper's.
  - At most 500,000 sentence pairs are used. The monolingual documents are all but the test documents, without their labels.
  - Both CorrNet rows have the same vocabulary, and the settings of Table 8's CorrNet, with its departures from the paper. Those were chosen without monolingual documents.
