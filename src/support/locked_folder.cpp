#include "support/locked_folder.hpp"

#include "askwell/support/error.hpp"
#include "support/system.hpp"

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
    : path_(std::move(path)), lock_(open_folder_lock(created_folder(path_))) {
  if (!lock_.try_lock()) fail(ErrorCode::io, "{}: another {} is using it", path_.string(), rival);
}

}  // namespace askwell
