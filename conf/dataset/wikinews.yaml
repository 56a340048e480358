# Stand-in for reuters: Wikinews topics, with Europarl and news samples
_target_: corrnet_lab.data.documents.wikinews.Wikinews
language: ${oc.select:direction.language,de}
merge: 5
max_words: 20000
max_pairs: null
monolingual: false
parallel: null
translations: null
