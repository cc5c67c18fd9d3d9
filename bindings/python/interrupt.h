/* Python runs a signal's handler only once a call into C has returned. This makes the call return.
 */
#ifndef ASKWELL_INTERRUPT_H
#define ASKWELL_INTERRUPT_H

#include "askwell.h"

/* Until the end below, SIGINT also cancels `cancellation`. It does nothing if the signal has no
 * handler, or another cancellation is watched already. Only the main thread calls these two. */
ASKWELL_API void askwell_interrupt_begin(askwell_cancellation* cancellation);
/* Nonzero if the signal came. */
ASKWELL_API int askwell_interrupt_end(const askwell_cancellation* cancellation);

#endif
