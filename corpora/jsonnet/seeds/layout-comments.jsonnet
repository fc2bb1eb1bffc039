#!/usr/bin/env jsonnet
local b = import "b", a = import 'a';  # sorted


/* A paragraph
     of two lines. */
local f(x, /* y */ y=[1,
  2]) = x + {
  "k": y['z'], // to the end
  ["c"]:: |||
      text
  |||};
[f(i)[1::] for i in a
  if ((b))]
%%lockstep op
format
