# Document classification into English, by the number of training documents
title: "Figure 6: classification into English, by training size"
dataset: [Reuters, KlementievFolders]
paper_data:
  settings: [dataset=reuters, dataset=klementiev, dataset.folder, dataset.translations]
figure: lines
quantity: Accuracy on documents (%)
overrides: [task=cldc, "task.priors=[natural]", "task.curve=[100,200,500,1000,2000,5000,10000]"]
axis: {label: Training documents, values: [100, 200, 500, 1000, 2000, 5000, 10000], log: true}
columns:
  DE → EN: {metric: "accuracy_at_{x}", overrides: [direction=de_en], panel: DE → EN}
  FR → EN: {metric: "accuracy_at_{x}", overrides: [direction=fr_en], panel: FR → EN}
  ES → EN: {metric: "accuracy_at_{x}", overrides: [direction=es_en], panel: ES → EN}
rows:
  CorrNet: {overrides: [model=corrnet]}
  Klementiev et al.: {overrides: [model=multitask_lm, dataset.monolingual=true, model.epochs=4]}
  MT: {overrides: [model=gloss]}
  Majority Class: {overrides: [model=raw, task.classifier=majority]}
  Hermann and Blunsom: {overrides: [model=bicvm], extra: true}
  CL-LSI: {overrides: [model=cl_lsi], extra: true}
notes:
  - Accuracy in percent with natural class priors, over 10 draws of the training documents. The models are those of Table 8.
  - The paper draws only DE → EN, and prints no values. A size is n/a where the source language has fewer documents.
  - The default data is a stand-in, Wikinews, whose scores cannot be compared with the published ones. dataset=reuters runs the paper's.
