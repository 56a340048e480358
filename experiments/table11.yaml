# Transliteration equivalence, English and Hindi
title: "Table 11: transliteration mining"
dataset: NEWS
paper_data:
  settings: [dataset=news, dataset.train, dataset.tuning, dataset.test]
tune: 12
overrides: [task=transliteration]
tolerance: 3
columns:
  F1-measure (%): {metric: f1, quantity: Transliteration F1 (%), panel: Word pairs from titles}
  Precision: {metric: precision, panel: Word pairs from titles}
  Recall: {metric: recall, panel: Word pairs from titles}
  Look-alike F1: {metric: look_alike_f1, panel: Look-alikes}
  Look-alike precision: {metric: look_alike_precision, panel: Look-alikes}
  Look-alike recall: {metric: look_alike_recall, panel: Look-alikes}
rows:
  CCA: {overrides: [model=cca], paper: [49.68]}
  KCCA: {overrides: [model=nkcca], paper: [42.36]}
  MAE: {overrides: [model=mae], paper: [72.75]}
  CorrNet: {overrides: [model=corrnet], paper: [81.56]}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus], extra: true}
claims:
  - says: CorrNet has the highest F1
    above: [[CorrNet, CCA], [CorrNet, KCCA], [CorrNet, MAE]]
    columns: [F1-measure (%)]
notes:
  - In percent. Each threshold, and each model's settings, were chosen on tuning pairs apart from the test.
  - Look-alikes set each true pair beside four false ones that are spelt much like it. KCCA is its Nystrom form, with 3,000 landmarks.
  - The default data is a stand-in with derived labels, easier than the paper's test. dataset=news runs the paper's.
