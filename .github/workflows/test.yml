name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, node: 20, script: test}
          - {os: ubuntu-latest, node: 24, script: test}
          - {os: macos-latest, node: 22, script: test}
          - {os: windows-latest, node: 22, script: 'test:windows'}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux zsh fish
      - if: runner.os == 'macOS'
        run: brew install tmux fish
      - run: npm ci --ignore-scripts
      - run: npm run ${{ matrix.script }}
