#pragma once

// What differs between operating systems, besides files.hpp, Descriptor, AtomicFile and
// `available_cores`. The POSIX code is in this folder, and each file in windows/ replaces the one
// of its name.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "support/descriptor.hpp"

namespace askwell {

/// The reverse of `path::string()`. On Windows, GCC 12's `path(std::string)` is not: it reads the
/// C locale's encoding.
std::filesystem::path path_from_utf8(std::string_view text);

std::optional<std::string> home_directory();

/// What `Descriptor::try_lock` is called on to claim the folder.
Descriptor open_folder_lock(const std::filesystem::path& folder);

/// A thread that has the caller's priority, and leaves the host's signals to the host's threads.
std::thread start_thread(std::function<void()> work);

/// For the calling thread only.
void lower_thread_priority();

/// Differs between a process and the children that it forks.
unsigned process_generation();

}  // namespace askwell
