// Timing loops for bench/harness/call_cost.py, which loads them so as to take turns with Python.
// Each asks a FAQ one question `count` times, and writes the seconds of each call.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <exception>
#include <span>

#include "askwell.h"
#include "askwell/faq/faq.hpp"

namespace {

template <class Ask>
void time_each(std::span<double> seconds, const Ask& ask) {
  ask();  // Sizes the session's scratch memory.
  for (double& each : seconds) {
    const auto start = std::chrono::steady_clock::now();
    ask();
    each = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
}

}  // namespace

extern "C" ASKWELL_API int time_cpp(const char* path, size_t threads, const char* question,
                                    double* seconds, size_t count) {
  try {
    askwell::Faq faq(askwell::FaqModel::load(path), {.session = {.threads = threads}});
    time_each({seconds, count}, [&] { static_cast<void>(faq.ask(question)); });
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}

extern "C" ASKWELL_API int time_c(const char* path, size_t threads, const char* question,
                                  double* seconds, size_t count) {
  askwell_faq_options options{};
  options.size = sizeof options;
  options.threads = threads;
  askwell_faq_model* model = nullptr;
  askwell_faq* faq = nullptr;
  askwell_status status = askwell_faq_model_load(path, std::strlen(path), nullptr, &model, nullptr);
  status |= askwell_faq_create(model, &options, &faq, nullptr);
  time_each({seconds, count}, [&] {
    askwell_faq_answers* answers = nullptr;
    status |= askwell_faq_ask(faq, question, std::strlen(question), nullptr, &answers, nullptr);
    askwell_faq_answers_free(answers);
  });
  askwell_faq_free(faq);
  askwell_faq_model_free(model);
  return status;
}
