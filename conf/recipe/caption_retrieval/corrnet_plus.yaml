# @package _global_
dataset:
  text: tokens
