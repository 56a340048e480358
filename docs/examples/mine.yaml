extends: table4
datasets: [waves]
rows:
  Barlow Twins: {overrides: [model=barlow]}
