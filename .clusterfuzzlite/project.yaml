language: c
base_os_version: ubuntu-24-04
# MemorySanitizer would need cJSON and nettle instrumented too.
sanitizers:
  - address
  - undefined
