on: push
jobs:
  a:
    runs-on: u
    timeout-minutes: 5
    defaults: {run: {shell: bash}}
    container:
      image: docker://node:18
      ports: [80]
      credentials: {username: a, password: "${{ secrets.DEPLOY_KEY }}"}
    services:
      db: {image: redis, command: a, env: {a: b}}
    snapshot: {image-name: a, version: 1.*, if: success()}
