- >
  one
  two

  three
    kept
  four
- >-  # comment

  late
