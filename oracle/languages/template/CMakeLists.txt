lockstep_add_language(template SOURCES spans.c template.c LINK lockstep_template lockstep_language_actions)
