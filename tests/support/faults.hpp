#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

/// Replaces the C library's allocator and its calls that write, for a whole program.
namespace askwell::test::faults {

enum class Kind { memory, disk };

/// Counts from 0 again. The call numbered `point` is to fail, and if `lasting` all after it too.
void plan(Kind kind, std::size_t point, bool lasting);
/// Calls, on any thread, count and fail only while this is on.
void arm(bool on);

/// Runs `action` with no fault, and returns a hash of the stack at each of its points.
std::vector<std::size_t> trace(Kind kind, const std::function<void()>& action);
/// Empty until a call has failed.
[[nodiscard]] std::optional<Kind> struck();
/// Prints a problem, and the stack of the call that failed first, for addr2line. Allocates nothing.
void print_site(const char* problem);
[[nodiscard]] std::ptrdiff_t live_blocks();

}  // namespace askwell::test::faults
