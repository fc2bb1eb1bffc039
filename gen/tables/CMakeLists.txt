# The target `tables` remakes the engines' Unicode tables, which are committed so that the
# engines build without running anything.
add_executable(lockstep-tables tables.c)
add_custom_target(tables
  COMMAND lockstep-tables fold gen/tables/ordinal-fold.tsv > impl/fromjson/fold_table.inc
  COMMAND lockstep-tables categories gen/tables/categories.tsv > impl/fromjson/category_table.inc
  COMMAND lockstep-tables fold gen/tables/simple-fold.tsv > impl/jsonnet/std/fold_table.inc
  COMMAND lockstep-tables flags gen/tables/collation.tsv > impl/workflow/collation_table.inc
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
