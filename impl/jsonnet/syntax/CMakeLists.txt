lockstep_add_engine(jsonnet_syntax
  SOURCES lexer.c literal.c parse_list.c parse_state.c parser.c place.c
  LINK lockstep_base)
target_include_directories(lockstep_jsonnet_syntax PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>")
