set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
file(READ page.css style HEX)
string(REGEX REPLACE "(..)" "0x\\1," style "${style}")
file(GENERATE OUTPUT page_css.inc CONTENT "${style}\n")

lockstep_add_layer(report LINK lockstep_sides)
target_include_directories(lockstep_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
