# Document classification from English, by the number of training documents
title: "Figure 5: classification from English, by training size"
dataset: [Reuters, KlementievFolders]
paper_data:
  settings: [dataset=reuters, dataset=klementiev, dataset.folder, dataset.translations]
figure: lines
quantity: Accuracy on documents (%)
overrides: [task=cldc, "task.priors=[natural]", "task.curve=[100,200,500,1000,2000,5000,10000]"]
axis: {label: Training documents, values: [100, 200, 500, 1000, 2000, 5000, 10000], log: true}
columns:
  EN → DE: {metric: "accuracy_at_{x}", overrides: [direction=en_de], panel: EN → DE}
  EN → FR: {metric: "accuracy_at_{x}", overrides: [direction=en_fr], panel: EN → FR}
  EN → ES: {metric: "accuracy_at_{x}", overrides: [direction=en_es], panel: EN → ES}
rows:
  CorrNet: {overrides: [model=corrnet]}
  Klementiev et al.: {overrides: [model=multitask_lm, dataset.monolingual=true, model.epochs=4]}
  MT: {overrides: [model=gloss]}
  Majority Class: {overrides: [model=raw, task.classifier=majority]}
  Hermann and Blunsom: {overrides: [model=bicvm], extra: true}
  CL-LSI: {overrides: [model=cl_lsi], extra: true}
notes:
  - Accuracy in percent with natural class priors, over 10 draws of the training documents. The models are those of Table 8.
  - The paper draws only EN → DE, and prints no values. A size is n/a where the source language has fewer documents.
  - The default data is a stand-in, Wikinews, whose scores cannot be compared with the published ones. dataset=reuters runs the paper's.
