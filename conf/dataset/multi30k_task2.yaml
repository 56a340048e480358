# Multi30k task 2: five independent descriptions in each language
defaults:
  - multi30k
  - _self_

task: 2
