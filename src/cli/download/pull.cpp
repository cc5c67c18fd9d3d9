#include "cli/download/pull.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "askwell/model/model.hpp"
#include "cli/download/digest.hpp"
#include "cli/download/http.hpp"
#include "cli/output.hpp"
#include "support/descriptor.hpp"

namespace askwell::cli {
namespace {

namespace fs = std::filesystem;

bool offline() {
  const std::string value = ascii_lower(environment("HF_HUB_OFFLINE").value_or(""));
  return value == "1" || value == "true" || value == "yes" || value == "on";
}

std::optional<std::string> access_token() {
  std::string token = environment("HF_TOKEN").value_or("");
  if (token.empty()) std::ifstream(hub_home_directory() / "token") >> token;
  token = trim(token);
  if (token.empty()) return std::nullopt;
  if (std::any_of(token.begin(), token.end(), [](char c) { return c <= ' '; })) {
    fail(ErrorCode::invalid_argument, "HF_TOKEN holds a space or a control character");
  }
  return token;
}

std::string endpoint() {
  std::string url = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (url.ends_with('/')) url.pop_back();
  return url;
}

class Download {
 public:
  explicit Download(const HubModel& model)
      : model_(model), commit_(model.revision), http_(access_token()) {}

  fs::path run(Contents contents) {
    const bool adapter = model_.pin == nullptr && http_.head(url(kConfigFile)) == 404 &&
                         http_.head(url(kAdapterConfigFile)) == 200;
    for (const std::string_view file : wanted_files(contents, adapter)) {
      // Spares the download of weights that could not be used.
      if (file == kWeightsFile) check_supported(ModelFiles(snapshot().string()));
      fetch(file);
    }
    if (commit_ != model_.revision) {
      fs::create_directories(model_.repository() / "refs");
      write_file(model_.repository() / "refs" / model_.revision, {commit_});
    }
    return snapshot();
  }

 private:
  struct Remote {
    std::string url;
    std::string hash;
    std::size_t size = 0;  ///< 0 if the server does not say.
  };

  [[nodiscard]] fs::path snapshot() const { return model_.repository() / "snapshots" / commit_; }

  [[nodiscard]] std::string url(std::string_view file) const {
    return fmt::format("{}/{}/resolve/{}/{}", endpoint(), model_.name, commit_, file);
  }

  [[nodiscard]] const PinnedFile* pinned(std::string_view file) const {
    if (model_.pin == nullptr) return nullptr;
    const auto found = std::ranges::find(model_.pin->files, file, &PinnedFile::name);
    return found == model_.pin->files.end() ? nullptr : &*found;
  }

  static void check_status(long status, const std::string& url) {
    if (status == 200 || status == 206) return;
    const bool denied = status == 401 || status == 403;
    fail(denied || status == 404 ? ErrorCode::not_found : ErrorCode::io, "{}: HTTP {}{}", url,
         status, denied ? ": no such model, or it needs an HF_TOKEN with access" : "");
  }

  std::optional<Remote> describe(std::string_view file) {
    const long status = http_.head(url(file));
    const bool weights = file == kWeightsFile || file == kAdapterWeightsFile;
    if (status == 404 && file != kConfigFile && !weights && pinned(file) == nullptr)
      return std::nullopt;
    if (status == 404 && weights)
      fail(ErrorCode::not_found, "{} has no {}{}", model_.name, file, kWeightsHint);
    check_status(status, url(file));
    // Later files are asked for by commit, so that all belong together even if the branch moves.
    if (!is_hex_hash(commit_, kCommitDigits)) {
      const std::string commit = http_.first_header("x-repo-commit").value_or("");
      if (!is_hex_hash(commit, kCommitDigits))
        fail(ErrorCode::io, "{}: the server names no commit", url(file));
      commit_ = commit;
    }
    Remote remote{
        url(file),
        http_.first_header("x-linked-etag").value_or(http_.final_header("etag").value_or(""))};
    if (remote.hash.starts_with("W/")) remote.hash.erase(0, 2);
    std::erase(remote.hash, '"');
    if (const PinnedFile* pin = pinned(file)) remote.hash = pin->hash;
    if (!is_content_hash(remote.hash))
      fail(ErrorCode::io, "{}: the server gives no hash to verify it by", remote.url);
    const std::string size = http_.first_header("x-linked-size")
                                 .value_or(http_.final_header("content-length").value_or(""));
    std::from_chars(size.data(), size.data() + size.size(), remote.size);
    return remote;
  }

  void fetch(std::string_view file) {
    const std::optional<Remote> remote = describe(file);
    const fs::path entry = remote ? snapshot() / file : absence_marker(snapshot(), file);
    fs::create_directories(entry.parent_path());
    if (!remote) return write_file(entry, {});

    const fs::path blob = model_.repository() / "blobs" / remote->hash;
    const fs::path locks = hub_cache_directory() / ".locks" / model_.repository().filename();
    fs::create_directories(blob.parent_path());
    fs::create_directories(locks);
    const Descriptor lock(locks / (remote->hash + ".lock"), O_RDWR | O_CREAT);
    ::flock(lock.number(), LOCK_EX);
    if (!fs::exists(blob) || !has_content_hash(blob, remote->hash)) store(file, *remote, blob);
    std::error_code absent;
    if (fs::equivalent(entry, blob, absent)) return;
    fs::remove(entry);
    fs::create_symlink(blob.lexically_relative(entry.parent_path()), entry);
  }

  void store(std::string_view file, const Remote& remote, const fs::path& blob) {
    const fs::path partial = blob.string() + ".incomplete";
    if (file == kWeightsFile)
      note(fmt::format("downloading {} ({} MB)", model_.name, remote.size / 1'000'000));
    // What an earlier run left may be what is damaged, so a resumed file gets a second chance.
    for (bool resumed = fs::exists(partial);; resumed = false) {
      transfer(file, remote, partial);
      if (has_content_hash(partial, remote.hash)) return fs::rename(partial, blob);
      fs::remove(partial);
      if (!resumed)
        fail(ErrorCode::bad_file, "{}: the download does not have the hash {}", remote.url,
             remote.hash);
    }
  }

  /// Goes on after a broken connection for as long as each try brings more.
  void transfer(std::string_view file, const Remote& remote, const fs::path& partial) {
    const Descriptor output(partial, O_WRONLY | O_CREAT | O_APPEND);
    ProgressBar bar;
    std::size_t have = fs::file_size(partial);
    while (remote.size == 0 || have < remote.size) {
      const std::size_t before = have;
      try {
        const long status = http_.get(remote.url, have, [&](std::string_view bytes) {
          have += bytes.size();
          if (remote.size != 0 && have > remote.size)
            fail(ErrorCode::bad_file, "{}: longer than announced", remote.url);
          output.write(bytes);
          bar(file, have, remote.size);
        });
        if (status != 416) check_status(status, remote.url);  // 416: there is nothing past `have`.
        return;
      } catch (const Error& error) {
        if (error.code() != ErrorCode::io || have == before || have != fs::file_size(partial))
          throw;
      }
    }
  }

  const HubModel& model_;
  std::string commit_;
  Http http_;
};

}  // namespace

fs::path download(const HubModel& model, Contents contents) {
  if (!offline()) return Download(model).run(contents);
  const std::optional<fs::path> snapshot = model.snapshot();
  if (!snapshot || (contents == Contents::everything && !has_weights(*snapshot))) {
    fail(ErrorCode::not_found, "{}: not in {}, and HF_HUB_OFFLINE is set", model.name,
         hub_cache_directory().string());
  }
  return *snapshot;
}

void download_if_missing(std::string_view model, Contents contents) {
  std::error_code absent;
  std::optional<HubModel> hub = HubModel::parse(model);
  if (!hub || fs::exists(model, absent) || is_cached(*hub, contents)) return;
  const std::optional<fs::path> snapshot = hub->snapshot();
  // Only `pull` moves a cached model to a newer commit.
  if (snapshot) hub->revision = snapshot->filename().string();
  try {
    download(*hub, contents);
  } catch (const std::exception& error) {
    // Another client may have cached all that matters.
    if (!snapshot || !has_weights(*snapshot)) throw;
    note(fmt::format("using the cached {} as it is: {}", hub->name, error.what()));
  }
}

}  // namespace askwell::cli
