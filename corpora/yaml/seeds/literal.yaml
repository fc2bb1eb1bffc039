keep: |+
  one
   two

strip: |-
  text
indented: |2
    deep
