# Wikinews with each language's 4,000 commonest words, and with the monolingual documents open to every model
defaults:
  - wikinews
  - _self_

max_words: 4000
monolingual: true
smoothing: true
