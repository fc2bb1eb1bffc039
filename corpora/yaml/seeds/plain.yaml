text: one
  two

  three
url: http://example.com/a#b
naïve: 日本語 😀
