on: push
jobs:
  a:
    runs-on: u
    steps:
      - name: "{a} ${{ inputs.name }}"
        run: k-${{ 1e15 }}-${{ '}}' }}
      - run: |
          echo '${{ github.event.pull_request.title }}'
            ${{ toJSON(inputs.count) }}
