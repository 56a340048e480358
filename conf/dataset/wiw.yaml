# Word Image Word, with its authors' features
defaults:
  - mulberry
  - _self_

_target_: corrnet_lab.data.multimodal.wiw.WIW
image_size: 300
file: null
