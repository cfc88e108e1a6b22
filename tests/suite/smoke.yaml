# For `make test`, over config/quick.yaml. It leaves out the figures that repeat another on other data.
extras: true
targets:
  fig10: &no_runs { studies: { main: { datasets: [] } } }
  fig11: *no_runs
  fig12: *no_runs
  fig19: *no_runs
  fig20: *no_runs
  fig22: *no_runs
  fig23: *no_runs
  fig15: { studies: { main: { datasets: [birds] } } }
  fig21: { studies: { main: { metrics: [1-NN, naive Bayes] } } }
too_costly: # Each option is run in some figure.
  - { targets: &digits [fig16, fig17], options: [literal, together] }
  - { targets: *digits, options: [plain_descent, together] }
  - { targets: [fig17], options: [tuned, together] }
  - { targets: &photos [fig18, fig21], options: [together] }
  - { targets: *photos, options: [interpolated] }
  - { targets: *photos, options: [plain_descent] }
  - { targets: [fig18], options: [roots] }
  - { targets: *photos, options: [tuned] }
