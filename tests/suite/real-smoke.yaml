# For `make test`, over config/quick-real.yaml. A job there holds all the runs on a data set, so
# this keeps only LDFA and PCA, in Figs 13 and 21. The toy run has covered the rest.
targets:
  fig06: &no_runs { studies: { main: &none { datasets: [] } } }
  fig07: *no_runs
  fig09: &two_methods { studies: { main: { methods: [LDFA, PCA], additions: [] } }, stated: false }
  fig10: *two_methods
  fig11: *two_methods
  fig12: *two_methods
  fig13: *two_methods
  fig21: *two_methods
  fig15: *no_runs
  lbp_roots: *no_runs
  fig16: *no_runs
  fig17: *no_runs
  fig18: *no_runs
  rlgs: { studies: { dimensions: *none, training: *none, sigma: *none, mu: *none, gamma: *none, k: *none } }
  audit: { studies: { clustering: *none, classification: *none, fast: *none, networks_to_classify: *none, literal_networks_to_cluster: *none, literal_networks_to_classify: *none, many_outputs: *none, unsaid_clustering: *none, unsaid_classification: *none } }
  confirmation: { studies: { clustering: *none, nearest_neighbour: *none, random_forest: *none, naive_bayes: *none } }
  local_structure: *no_runs
  few_samples: { studies: { digit_purity: *none, olivetti_purity: *none, digit_accuracy: *none } }
