[y, No, on, OFF, tRUE, ~, null, Null, "yes"]
