language: c
# MemorySanitizer would need cJSON and nettle instrumented too.
sanitizers:
  - address
  - undefined
