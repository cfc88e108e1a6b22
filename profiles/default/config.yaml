# Each of these settings gives way to a profile that you choose.
__use_yte__: true
__definitions__: [from ldfa._suite.planning.profiles import unless_chosen]
__variables__:
  defaults:
    cores: all
    keep-going: true # a missing archive stops only what needs it
    rerun-incomplete: true
    nolock: true # a killed run would leave its lock; every file is written atomically instead
    show-failed-logs: true
    scheduler: greedy # the default solver is slow with hundreds of jobs
?for key, value in unless_chosen(defaults).items():
  ?key: ?value
