foreach(part plain reading limits values unicode)
  lockstep_add_test(fromjson_${part} SOURCES ${part}.c LINK lockstep_fromjson)
endforeach()

add_dependencies(test_fromjson_unicode lockstep-tables)
target_compile_definitions(test_fromjson_unicode PRIVATE TABLES_COMMAND="$<TARGET_FILE:lockstep-tables>")
