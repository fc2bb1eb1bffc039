set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
file(READ page.css style HEX)
string(REGEX REPLACE "(..)" "0x\\1," style "${style}")
file(GENERATE OUTPUT page_css.inc CONTENT "${style}\n")

add_library(lockstep_report STATIC chart.c excerpt.c junit.c markdown.c nights.c page.c report.c reproduce.c text.c)
target_include_directories(lockstep_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(lockstep_report PUBLIC lockstep_harness)
