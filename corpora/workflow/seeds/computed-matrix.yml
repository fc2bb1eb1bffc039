on: push
jobs:
  a:
    runs-on: u
    name: ${{ matrix.a }} of ${{ strategy.job-total }}
    strategy:
      max-parallel: ${{ inputs.count }}
      matrix:
        a:
          - 1
          - ${{ fromJSON('[2,3]') }}
        ${{ insert }}: ${{ fromJSON(needs.plan.outputs.matrix) }}
