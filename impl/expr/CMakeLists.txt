lockstep_add_engine(expr
  SOURCES chars.c context.c engine.c evaluate.c format.c functions.c parse.c print.c to_json.c tokens.c tree.c
          value.c
  LINK lockstep_fromjson lockstep_base)
