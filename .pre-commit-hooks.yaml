- id: storyrunner-check
  name: storyrunner check
  description: Find the mistakes in each changed story, and prove that no reader gets stuck.
  entry: storyrunner check --changed
  language: python
  files: (?i)\.(ya?ml|json|po)$
  # One run checks a story once, however many of its files changed, and uses the cores itself.
  require_serial: true

- id: storyrunner-test
  name: storyrunner test
  description: Run every walkthrough in the repository.
  entry: storyrunner test .
  language: python
  files: (?i)\.(ya?ml|json|po)$
  pass_filenames: false
