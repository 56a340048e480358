# Stand-in for wiw: emoji with their names
defaults:
  - mulberry
  - _self_

_target_: corrnet_lab.data.multimodal.symbols.Emoji
