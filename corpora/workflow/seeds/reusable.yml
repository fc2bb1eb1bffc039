on: push
jobs:
  a:
    uses: ./.github/workflows/b.yml
    permissions: {contents: write}
    with: {count: 1, name: "${{ github.ref }}"}
    secrets: {key: "${{ secrets.DEPLOY_KEY }}"}
%%lockstep file .github/workflows/b.yml
on:
  workflow_call:
    inputs:
      count: {type: number, required: true}
      name: {type: string, default: a}
    secrets: {key: {required: true}}
    outputs: {a: {value: "${{ jobs.b.outputs.a }}"}}
jobs:
  b:
    runs-on: u
    permissions: {contents: read}
