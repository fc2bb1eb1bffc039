{:n = 10}{:n += 5}{= n} {:n -= 1}{= n} {:n *= 1 + 2}{= n} {:n /= 4}{= n}
{:n = 17}{:n %= 5}{= n} {:n++}{= n} {:n--}{:n--}{= n} {:n -= 3 - 1}{= n}
{:s = "5"}{:s++}{= s} {:s--}{= s} {:fresh++}{= fresh}
{= given} {:given += 1}{= given} {:given = null}{= type(given)}
{:b = 1 == 1}{= b} {:True = 2}{= True} {:length = "abc"}{= length(length)}
