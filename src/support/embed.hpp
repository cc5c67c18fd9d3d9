#pragma once

/// Puts a file's bytes between `symbol_begin` and `symbol_end`. The assembler takes in megabytes at
/// once, where the compiler would need a minute for an array.
#define ASKWELL_EMBED(symbol, file)                                                          \
  asm(".pushsection .rodata\n.balign 64\n" #symbol "_begin:\n.incbin \"" file "\"\n" #symbol \
      "_end:\n.popsection");                                                                 \
  extern "C" __attribute__((visibility("hidden"))) const char symbol##_begin[], symbol##_end[]
