a: [1, -.inf]
