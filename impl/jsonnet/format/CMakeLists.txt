lockstep_add_engine(jsonnet_format
  SOURCES document.c format.c gap.c imports.c layout.c plus.c print.c quicksort.c read.c strip.c tidy.c
  LINK lockstep_jsonnet_syntax)
