lockstep_add_engine(fromjson
  SOURCES arena.c escape.c fold.c lenient.c lenient_error.c lenient_number.c lenient_print.c lenient_token.c
          object.c plain.c reader.c strict.c unicode.c value.c
  LINK lockstep_base)
