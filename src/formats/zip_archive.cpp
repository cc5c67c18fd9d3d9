#include "formats/zip_archive.hpp"

#include <zip.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <vector>

#include "formats/plain_text.hpp"

namespace askwell {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

[[noreturn]] void fail_on_zip(std::string_view cause) {
  if (errno == ENOMEM) throw std::bad_alloc();  // libzip often blames the archive for that.
  fail(ErrorCode::bad_file, "not a readable zip archive: {}", cause);
}

Archive open_archive(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> owner(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error),
                  zip_discard);
  if (!archive) {
    zip_source_free(source);
    fail_on_zip(zip_error_strerror(&error));
  }
  return archive;
}

std::string unpack_member(zip_t* archive, const zip_stat_t& member) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, member.index, 0), zip_fclose);
  if (!file) fail_on_zip(zip_strerror(archive));
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (const zip_int64_t count = zip_fread(file.get(), chunk.data(), chunk.size())) {
    if (count < 0) fail_on_zip(zip_file_strerror(file.get()));
    bytes.append(chunk.data(), static_cast<std::size_t>(count));
    if (bytes.size() > member.size) fail_on_zip("a file is longer than its stated size");
  }
  return bytes;
}

}  // namespace

std::map<std::string, std::string> unpack_zip(std::string_view bytes, const Limits& limits) {
  errno = 0;
  const Archive archive = open_archive(bytes);
  std::vector<zip_stat_t> members(static_cast<std::size_t>(zip_get_num_entries(archive.get(), 0)));
  std::size_t room = limits.max_file_bytes;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (zip_stat_index(archive.get(), i, 0, &members[i]) != 0)
      fail_on_zip(zip_strerror(archive.get()));
    if (members[i].size > room) {
      fail(ErrorCode::limit_exceeded, "it unpacks past the limit max_file_bytes ({} bytes)",
           limits.max_file_bytes);
    }
    room -= members[i].size;
  }
  std::map<std::string, std::string> files;
  for (const zip_stat_t& member : members) {
    const std::string name = replace_all(member.name, "\\", "/");  // As some Windows tools write.
    if (name.empty() || name.ends_with('/')) continue;
    with_place([&]() -> const std::string& { return name; },
               [&] {
                 if (!files.emplace(name, unpack_member(archive.get(), member)).second)
                   fail_on_zip("two files have this name");
               });
  }
  return files;
}

}  // namespace askwell
