lockstep_add_engine(template
  SOURCES ast.c engine.c escape.c evaluate.c expression.c folder.c format.c functions.c functions_collection.c
          functions_date.c functions_encoding.c functions_number.c functions_string.c heap.c indent.c json.c
          lexer.c load.c parse.c quick.c render.c request.c store.c tags.c text.c tokens.c value.c
  LINK lockstep_base)
