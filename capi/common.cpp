#include <array>
#include <exception>
#include <new>
#include <utility>

#include "askwell/version.hpp"
#include "boundary.hpp"

namespace {

static_assert(static_cast<int>(askwell::ErrorCode::invalid_argument) == ASKWELL_INVALID_ARGUMENT &&
              static_cast<int>(askwell::ErrorCode::cancelled) == ASKWELL_CANCELLED &&
              static_cast<int>(askwell::ErrorCode::busy) == ASKWELL_BUSY);

/// Stands in when there is no memory for a message. Short enough to need none itself.
askwell_error out_of_memory{"out of memory"};

askwell_status report(askwell_status status, const char* message, askwell_error** error) noexcept {
  if (error == nullptr) return status;
  try {
    *error = new askwell_error{message};
  } catch (...) {
    *error = &out_of_memory;
  }
  return status;
}

}  // namespace

askwell_status askwell::capi::report_exception(askwell_error** error) noexcept {
  try {
    throw;
  } catch (const Error& failure) {
    return report(static_cast<askwell_status>(failure.code()), failure.what(), error);
  } catch (const std::bad_alloc&) {
    return report(ASKWELL_OUT_OF_MEMORY, out_of_memory.message.c_str(), error);
  } catch (const std::exception& failure) {
    return report(ASKWELL_INTERNAL, failure.what(), error);
  } catch (...) {
    return report(ASKWELL_INTERNAL, "an unknown exception", error);
  }
}

const char* askwell_version() { return askwell::version(); }

const char* askwell_status_message(askwell_status status) {
  constexpr std::array kMessages = {"success",
                                    "invalid argument",
                                    "invalid text",
                                    "not found",
                                    "damaged or inconsistent file",
                                    "not supported",
                                    "a limit was exceeded",
                                    "reading or writing failed",
                                    "cancelled",
                                    "out of memory",
                                    "internal error",
                                    "a queue is full"};
  return status >= 0 && status < std::ssize(kMessages) ? kMessages[status] : "unknown status";
}

const char* askwell_error_message(const askwell_error* error) {
  return error != nullptr ? error->message.c_str() : "";
}

void askwell_error_free(askwell_error* error) {
  if (error != &out_of_memory) delete error;
}

askwell_status askwell_cancellation_create(askwell_cancellation** cancellation,
                                           askwell_error** error) {
  return askwell::capi::guard(error, [&] {
    askwell::capi::require(cancellation, "the output pointer") = nullptr;
    const auto made = std::make_shared<askwell_cancellation>();
    made->self = made;
    *cancellation = made.get();
  });
}

void askwell_cancellation_cancel(askwell_cancellation* cancellation) {
  if (cancellation != nullptr) cancellation->cancel();
}

void askwell_cancellation_free(askwell_cancellation* cancellation) {
  if (cancellation != nullptr) std::exchange(cancellation->self, nullptr).reset();
}

askwell_text askwell_string_get(const askwell_string* string) {
  return string != nullptr ? askwell::capi::to_c(string->text) : askwell_text{};
}

void askwell_string_free(askwell_string* string) { delete string; }

const char* askwell_kernel_name(size_t index) {
  for (const askwell::kernels::Kernel& kernel : askwell::kernels::all_kernels()) {
    if (kernel.supported && index-- == 0) return kernel.name.data();
  }
  return nullptr;
}
