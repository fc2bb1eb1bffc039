on:
  push: {branches: [main], paths-ignore: ['docs/**']}
  schedule: [cron: 0 0 * * *]
  workflow_dispatch:
    inputs:
      a: {type: choice, options: [b, c], default: b}
run-name: ${{ inputs.a }}
jobs:
  a:
    runs-on: u
