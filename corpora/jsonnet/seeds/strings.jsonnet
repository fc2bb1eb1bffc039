[
  'it\'s \u00e9\ud83d\ude00', "tab\t", @'c:\''', @"""",
  |||
    first
      second
  |||,
  |||-
    chomped
  |||,
]
