- id: bicepvm-check
  name: bicepvm check
  description: Find the mistakes in the DataStream templates and parameter files that a change touches.
  # It takes files of every kind, as a template may load any.
  entry: bicepvm check --changed
  language: python
  # One process, or a template and its parameter file would each report the same mistake.
  require_serial: true
- id: bicepvm-fmt
  name: bicepvm fmt
  description: Format DataStream templates and parameter files.
  entry: bicepvm fmt
  language: python
  files: '(?i)\.bicep(param)?$'
- id: bicepvm-test
  name: bicepvm test
  description: Run the tests of DataStream templates.
  entry: bicepvm test
  language: python
  pass_filenames: false
  files: '(?i)\.(bicep|bicepparam|ya?ml|json|toml)$'
