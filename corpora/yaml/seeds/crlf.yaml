a:
  - b
  - |
    c
