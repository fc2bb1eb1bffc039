on: [push, pull_request]
permissions: {contents: read, id-token: write}
concurrency: {group: "${{ github.ref }}", cancel-in-progress: true}
jobs:
  plan:
    runs-on: [self-hosted, linux]
    outputs: {changed: "${{ steps.s.outputs.changed }}"}
    steps: [{id: s, run: a}]
  build:
    needs: PLAN
    if: always() && needs.plan.outputs.changed
    runs-on: {group: org/a, labels: b}
    environment: {name: a, url: "${{ steps.s.outputs.url }}"}
