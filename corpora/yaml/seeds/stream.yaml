---
kind: A
---
# nothing
---
- 1
...
--- 
last
