lockstep_add_engine(jsonnet_lint
  SOURCES access.c cells.c check.c fields.c files.c flatten.c lint.c locals.c lower.c report.c solve.c state.c
          std.c table.c
  LINK lockstep_jsonnet lockstep_jsonnet_syntax)
