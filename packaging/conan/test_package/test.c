#include <askwell.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  puts(askwell_version());
  return strcmp(askwell_version(), ASKWELL_VERSION) == 0 ? 0 : 1;
}
