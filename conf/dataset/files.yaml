# Your own views: CSV, TSV, Parquet, xlsx, .npy, .npz or lines of text
_target_: corrnet_lab.data.own.files.Files
views: []
id_column: null
labels: null
groups: null
condition: null
drop: []
impute: null
header: auto
separator: auto
decimal: auto
max_words: 2000
