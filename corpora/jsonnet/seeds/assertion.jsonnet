{ assert self.n < 3 : 'n is ' + self.n, n: 1 } + { n+: 2 }
