# @package _global_
# Baselines that are tuned for transfer on the digits, where the default job keeps its defaults.
{}
