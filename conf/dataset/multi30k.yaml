# Multi30k task 1: a description of each photo, and its translation
_target_: corrnet_lab.data.multimodal.multi30k.Multi30k
task: 1
language: de
vectors: null
unit_length: true
text: vectors
images: flickr8k
network: resnet50.a1_in1k
image_size: 300
shuffle_images: false
