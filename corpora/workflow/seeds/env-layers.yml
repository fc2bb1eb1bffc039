on: push
env: {a: workflow, b: "${{ vars.RETRIES }}"}
jobs:
  a:
    runs-on: u
    env: {a: job}
    steps:
      - env:
          A: ${{ env.a }}
          ${{ env.b }}: key
        if: env.A == 'job'
        uses: a/b@v1
        with:
          ${{ insert }}: ${{ inputs }}
