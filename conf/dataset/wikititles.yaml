# Stand-in for news: NEWS 2012 or Dakshina pairs, tested on Wikipedia titles
_target_: corrnet_lab.data.transliteration.wikititles.WikiTitles
train: news2012
