lockstep_add_language(jsonnet SOURCES evaluate.c jsonnet.c spans.c tools.c
                      LINK lockstep_jsonnet lockstep_jsonnet_format lockstep_jsonnet_lint)
