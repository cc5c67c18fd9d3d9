add_library(askwell_interrupt MODULE interrupt.c)
set_target_properties(askwell_interrupt PROPERTIES C_STANDARD 11 C_EXTENSIONS ON INSTALL_RPATH $ORIGIN)
target_link_libraries(askwell_interrupt PRIVATE askwell_c)
