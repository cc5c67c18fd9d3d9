#pragma once

#ifdef _WIN32
// Its object files have no stack of sections, and no visibility.
#define ASKWELL_IN_READ_ONLY_DATA(text) ".section .rdata,\"dr\"\n" text "\n.text"
#define ASKWELL_HIDDEN
#else
#define ASKWELL_IN_READ_ONLY_DATA(text) ".pushsection .rodata\n" text "\n.popsection"
#define ASKWELL_HIDDEN __attribute__((visibility("hidden")))
#endif

/// Puts a file's bytes between `symbol_begin` and `symbol_end`. The assembler takes in megabytes at
/// once, where the compiler would need a minute for an array.
#define ASKWELL_EMBED(symbol, file)                                                              \
  asm(ASKWELL_IN_READ_ONLY_DATA(".balign 64\n" #symbol "_begin:\n.incbin \"" file "\"\n" #symbol \
                                "_end:"));                                                       \
  extern "C" ASKWELL_HIDDEN const char symbol##_begin[], symbol##_end[]
