# cmake -DOUTPUT=file.c -DFOLDER=grammars -P embed.cmake: writes the grammar files as grammar_sources.
file(GLOB paths "${FOLDER}/*.grammar")
set(arrays "")
set(rows "")
foreach(path IN LISTS paths)
  get_filename_component(name "${path}" NAME_WE)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(MAKE_C_IDENTIFIER "${name}_text" array)
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes} 0};\n")
  string(APPEND rows "    {\"${name}\", {(const char *)${array}, sizeof ${array} - 1}},\n")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"gen/grammar.h\"\n\n${arrays}\nconst grammar_source grammar_sources[] = {\n${rows}    {0}};\n")
