# This profile overrides one named with --profile, so that one is left to set its own cores.
__use_yte__: true
__definitions__: [import sys]
?if not any(word.startswith("--profile") for word in sys.argv):
  cores: all
keep-going: true # a missing archive stops only what needs it
rerun-incomplete: true
nolock: true # a killed run would leave its lock; every file is written atomically instead
show-failed-logs: true
scheduler: greedy # the default solver is slow with hundreds of jobs
