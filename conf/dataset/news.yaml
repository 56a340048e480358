# Your copy of the NEWS 2009 training pairs and the NEWS 2010 mining test
_target_: corrnet_lab.data.transliteration.news.NEWS
train: news/train.xml
tuning: news/seed.xml
test: news/test.tsv
