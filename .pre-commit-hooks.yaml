- id: bicepvm-check
  name: bicepvm check
  description: Find the mistakes in DataStream templates and in the parameter files that use them.
  entry: bicepvm check --with-parameter-files
  language: python
  files: '(?i)\.bicep(param)?$'
  # One process, or a template and its parameter file would each report the same mistake.
  require_serial: true
- id: bicepvm-fmt
  name: bicepvm fmt
  description: Format DataStream templates and parameter files.
  entry: bicepvm fmt
  language: python
  files: '(?i)\.bicep(param)?$'
