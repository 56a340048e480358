# @package _global_
tuned_by: python run.py -m tuned=off task=cldc direction=en_es model=multitask_lm dataset.monolingual=true model.epochs=4 model.word_rate=0.03,0.1 model.learning_rate=0.05,0.15
model:
  epochs: 4
  word_rate: 0.03
  learning_rate: 0.15
