lockstep_add_engine(base
  SOURCES arena.c buffer.c display.c file.c file_replace.c go_number.c go_text.c meter.c number.c table.c text.c utf8.c
  LINK m)
