# @package _global_
# SimLex has no validation data, so its models take the settings that retrieve words best.
{}
