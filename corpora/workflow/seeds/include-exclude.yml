on: push
jobs:
  a:
    runs-on: u
    name: build
    strategy:
      fail-fast: false
      matrix:
        os: [linux, mac]
        node: [{v: 18, lts: true}, {v: 20}]
        exclude:
          - os: MAC
            node: {v: '18'}
        include:
          - os: linux
            extra: 1
          - os: windows
