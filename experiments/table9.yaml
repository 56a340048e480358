# The nearest English and German words
title: "Table 9: the eight nearest words in English and German"
dataset: [Europarl, Reuters, KlementievFolders]
paper_data:
  settings: [dataset=europarl, dataset=reuters, dataset=klementiev, dataset.folder]
overrides: [task=words, direction=en_de, "task.queries=[january,president,said,oil,microsoft,market]"]
seeds: [0]
columns:
  English words: words_en
rows:
  CorrNet: {overrides: [model=corrnet]}
nearest:
  january:
    en: [january, march, october, july, december, "1999", june, month]
    de: [januar, märz, oktober, juli, dezember, jahres, juni, "1999"]
  president:
    en: [president, i, mr, presidents, thank, president-in-office, report, voted]
    de: [präsident, präsidentin, präsidenten, herr, ich, ratspräsident, danken, danke]
  said:
    en: [said, told, say, believe, saying, wish, shall, again]
    de: [gesagt, sagte, sehr, heute, sagen, heutigen, letzte, hier]
  oil:
    en: [oil, supply, supplies, gas, fuel, mineral, petroleum, crude]
    de: [öl, boden, befindet, gerät, erdöl, infolge, abhängig, folge]
  microsoft:
    en: [microsoft, cds, insider, ibm, acquisitions, shareholding, warner, online]
    de: [microsoft, cds, warner, tageszeitungen, ibm, handelskammer, exchange, veranstalter]
  market:
    en: [market, markets, single, commercial, competition, competitive, business, goods]
    de: [markt, marktes, märkte, binnenmarkt, märkten, handel, öffnung, binnenmarktes]
notes:
  - Euclidean distance between the word vectors of Table 8's CorrNet for EN → DE, seed 0, nearest first.
  - The default data is a stand-in, with far less parallel text than the paper's. dataset=europarl runs the paper's.
