#include "interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

static struct sigaction python_action;
static askwell_cancellation* _Atomic watched;
static atomic_int interrupted;
/* The signal may land on any thread, so the end waits before its caller frees the cancellation. */
static atomic_int handlers_running;

static void on_interrupt(int number, siginfo_t* info, void* context) {
  if (python_action.sa_flags & SA_SIGINFO) {
    python_action.sa_sigaction(number, info, context);
  } else {
    python_action.sa_handler(number);
  }
  ++handlers_running;
  interrupted = 1;
  askwell_cancellation_cancel(watched);
  --handlers_running;
}

/* A forked child does not have the call that was being watched. */
static void forget_call(void) {
  if (watched != NULL) sigaction(SIGINT, &python_action, NULL);
  watched = NULL;
  handlers_running = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, forget_call);
}

void askwell_interrupt_begin(askwell_cancellation* cancellation) {
  if (watched != NULL || sigaction(SIGINT, NULL, &python_action) != 0) return;
  if (python_action.sa_handler == SIG_DFL || python_action.sa_handler == SIG_IGN) return;
  struct sigaction action = python_action;
  action.sa_flags |= SA_SIGINFO;
  action.sa_sigaction = on_interrupt;
  interrupted = 0;
  watched = cancellation;
  sigaction(SIGINT, &action, NULL);
}

int askwell_interrupt_end(const askwell_cancellation* cancellation) {
  if (watched != cancellation) return 0;
  struct sigaction latest;
  sigaction(SIGINT, &python_action, &latest);
  /* A callback may have installed a handler of its own meanwhile. */
  if (latest.sa_sigaction != on_interrupt) sigaction(SIGINT, &latest, NULL);
  watched = NULL;
  while (handlers_running != 0) continue;
  return interrupted;
}
