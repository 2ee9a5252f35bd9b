# Each runs on every commit, as deleting a file or editing a lesson matters too.
- id: codeintel-check
  name: codeintel check
  description: Enforce the lessons' rules and the settings' policy on what is staged, a range or all files.
  entry: codeintel check --pre-commit
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]

- id: codeintel-impact
  name: codeintel impact
  description: Show what the staged change affects. It fails only on an error.
  entry: codeintel impact --staged
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit]

- id: codeintel-lessons
  name: codeintel lessons
  description: Show the lessons about what is staged. It fails only on an error.
  entry: codeintel lessons for --staged
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit]
