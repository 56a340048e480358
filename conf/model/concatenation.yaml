# The codes of two models side by side: model.first=NAME model.second=NAME
_target_: corrnet_lab.models.concatenation.Concatenation
first: dpcca_b
second: noi
weighting: auto
