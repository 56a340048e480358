# Word pairs from a bilingual dictionary, as vectors
_target_: corrnet_lab.data.multimodal.dictionary.Dictionary
language: de
vectors: null
unit_length: true
without_simlex: false
n_pairs: auto
