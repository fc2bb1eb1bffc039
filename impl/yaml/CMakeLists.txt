lockstep_add_engine(yaml
  SOURCES cursor.c direct.c evaluate.c fault.c json.c key.c layout.c mapping.c marks.c outline.c resolve.c
          scalar.c stream.c timestamp.c value.c yaml.c
  LINK lockstep_base)
