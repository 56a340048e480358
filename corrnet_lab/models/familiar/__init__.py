"""Whether new rows are plainly unlike those that a model was fitted on."""
