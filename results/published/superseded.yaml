# Published tables that today's defaults would no longer give. A test keeps this list exact.
note: Only the literal reading of LDFA has been run for this figure.
targets: [audit]
# Each method's name today, which is the one shown. No run is compared with a null.
now_called:
  LDFA: LDFA (literal)
  LTSA: LTSA (literal)
  Untrained networks: null
  No networks: null
  Local PCA codes: null
  A tenth of the steps: null
  Ten times the steps: null
  No penalty: null
  Printed penalty: null
  Centred codes: null
  FastLDFA: FastLDFA (first form)
  Networks left untrained: null
  Networks left out: null
  Plain rank weights: null
  Spectral layout: null
