# Halves of scikit-learn's 8 x 8 digits; needs no download
_target_: corrnet_lab.data.digits.Digits
