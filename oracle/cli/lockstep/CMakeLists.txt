file(GLOB sources CONFIGURE_DEPENDS *.c)
lockstep_add_command(lockstep SOURCES ${sources} LINK lockstep_languages lockstep_campaign)
lockstep_export_folder(lockstep)
