# @package _global_
defaults:
  - /recipe/cldc/corrnet
