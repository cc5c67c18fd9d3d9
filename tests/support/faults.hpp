#pragma once

#include <cstddef>
#include <string_view>

/// Replaces the C library's allocator and its calls that write, for a whole program.
namespace askwell::test::faults {

enum class Kind { memory, disk };

/// Counts from 0 again. The call numbered `point` is to fail, and if `lasting` all after it too.
void plan(Kind kind, std::size_t point, bool lasting);
/// Calls, on any thread, count and fail only while this is on.
void arm(bool on);

[[nodiscard]] std::size_t points_passed();
/// The function that failed first, or nothing.
[[nodiscard]] std::string_view struck();
[[nodiscard]] std::ptrdiff_t live_blocks();

}  // namespace askwell::test::faults
