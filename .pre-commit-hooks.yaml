# A finding spans files, and deleting one can cause it, so both hooks check the whole repository on
# every commit. They are verbose because pre-commit hides the warnings of a hook that passes.
- id: poolcheck
  name: poolcheck
  description: Find connection-pool outages in Spring, database, proxy and deployment settings.
  entry: poolcheck check --quiet
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: poolcheck-system
  name: poolcheck
  description: The same check, with the poolcheck that is on PATH.
  entry: poolcheck check --quiet
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
