# The views as they are: the single-view baseline
_target_: corrnet_lab.models.linear.raw.RawFeatures
