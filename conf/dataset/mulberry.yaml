# Stand-in for wiw: Mulberry symbols with their labels
_target_: corrnet_lab.data.multimodal.symbols.Mulberry
language: de
vectors: null
unit_length: true
without_simlex: false
image_size: 50
shuffle_images: false
