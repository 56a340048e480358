# Task 1 in English and French, as bags of words: all 29,000 photos' descriptions
defaults:
  - multi30k
  - _self_

language: fr
text: tokens
images: null
