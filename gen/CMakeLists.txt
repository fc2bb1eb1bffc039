add_subdirectory(tables)
