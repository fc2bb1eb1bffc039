- 'it''s

  folded'
- "\t\x41\u00e9\U0001F600\N\L \
  joined"
