lockstep_add_engine(workflow
  SOURCES api.c calls.c check.c collation.c engine.c evaluate.c expression.c find.c fit.c ids.c json.c load.c
          matrix.c names.c needs.c node.c pieces.c read.c rules.c scope.c
          yaml/document.c yaml/parser.c yaml/properties.c yaml/resolve.c yaml/scalars.c yaml/scanner.c
  LINK lockstep_expr lockstep_fromjson lockstep_base)
