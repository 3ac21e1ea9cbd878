# The Windows and macOS jobs have never been run.
name: Bundle
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, programs: dist/citesieve }
          - { os: windows-latest, programs: $LOCALAPPDATA/Programs/CiteSieve }
          - { os: macos-latest, programs: dist/CiteSieve.app/Contents/MacOS }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the libraries that the bundle takes along
        if: runner.os == 'Linux'
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxcb-cursor0
          libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
          libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/build.py
      - name: Run the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: Start-Process (Get-Item dist/*-setup.exe) /S -Wait
      - name: Import and export with the bundle
        run: |
          printf 'title,label\nAn invented trial,1\n' > trial.csv
          "${{ matrix.programs }}/citesieve-cli" import trial.citesieve trial.csv --labels
          "${{ matrix.programs }}/citesieve-cli" export trial.citesieve included.ris
          grep "An invented trial" included.ris
          "${{ matrix.programs }}/citesieve-cli" report trial.citesieve report.docx
      - uses: actions/upload-artifact@v4
        with:
          name: citesieve-${{ runner.os }}
          path: dist/citesieve-*
