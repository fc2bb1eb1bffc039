on: [push, pull_request]
env:
  CI: true
jobs:
  test:
    runs-on: ${{ matrix.os }}-latest
    strategy:
      matrix:
        os: [ubuntu, macos]
        python: [3.10]
    steps:
      - run: tox -e py${{ matrix.python }}
      - if: github.event_name == 'push' && matrix.os == 'ubuntu'
        uses: actions/upload-artifact@v7
        with: {path: dist}
