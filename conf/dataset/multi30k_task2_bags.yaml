# Task 2 as bags of each language's 4,000 commonest words: all 29,000 photos' descriptions
defaults:
  - multi30k_task2
  - _self_

text: tokens
images: null
max_words: 4000
