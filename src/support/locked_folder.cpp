#include "support/locked_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "askwell/support/error.hpp"

namespace askwell {
namespace {

const std::filesystem::path& created_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    fail(ErrorCode::io, "{}: cannot make the folder: {}", folder.string(), error.message());
  return folder;
}

}  // namespace

LockedFolder::LockedFolder(std::filesystem::path path, std::string_view rival)
    : path_(std::move(path)), lock_(created_folder(path_), O_RDONLY | O_DIRECTORY) {
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail(ErrorCode::io, "{}: another {} is using it", path_.string(), rival);
}

}  // namespace askwell
