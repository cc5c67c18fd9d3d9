#include "learn/version_log.hpp"

#include <charconv>

#include "askwell/support/hash.hpp"
#include "support/json.hpp"

namespace askwell::learn {
namespace {

constexpr std::string_view kLogFormatKey = "askwell_versions";
constexpr std::size_t kLogFormat = 1;
constexpr std::size_t kKeyDigits = 16;

std::string join_keys(const Keys& keys) {
  std::string text;
  for (const std::uint64_t key : keys) text += to_hex(key);
  return text;
}

Keys keys_member(const Json& json, std::string_view name) {
  const auto text = member<std::string>(json, name);
  Keys keys;
  for (std::size_t at = 0; at + kKeyDigits <= text.size(); at += kKeyDigits) {
    std::uint64_t key = 0;
    std::from_chars(&text[at], &text[at] + kKeyDigits, key, 16);
    keys.insert(key);
  }
  return keys;
}

LoggedVersion read_version(const Json& json, const std::vector<LoggedVersion>& earlier) {
  LoggedVersion version{{earlier.size(), optional_member<std::size_t>(json, "parent"),
                         static_cast<std::int64_t>(member<std::size_t>(json, "time")),
                         member<std::size_t>(json, "answers"), member<double>(json, "dev_before"),
                         member<double>(json, "dev_after"), member<bool>(json, "accepted")},
                        member<std::string>(json, "given"),
                        hash_member(json, "identity").value_or(0),
                        keys_member(json, "learnt")};
  if (version.parent && *version.parent >= version.number)
    fail(ErrorCode::bad_file, "version {} comes before its parent", version.number);
  return version;
}

VersionLog parse_log(std::string_view text) {
  Json json = parse_json(text);
  if (const auto format = member<std::size_t>(json, kLogFormatKey); format != kLogFormat)
    fail(ErrorCode::unsupported, "it has format {}, which needs a newer askwell", format);
  const std::optional<std::uint64_t> checksum = hash_member(json, "checksum");
  json.erase("checksum");
  if (checksum != hash_bytes(json.dump())) fail(ErrorCode::bad_file, "it is damaged");
  VersionLog log;
  for (const Json& version : array_member(json, "versions"))
    log.versions.push_back(read_version(version, log.versions));
  log.current = member<std::size_t>(json, "current");
  if (log.current >= log.versions.size())
    fail(ErrorCode::bad_file, "it has no version {}", log.current);
  log.tried = keys_member(json, "tried");
  log.trained_on = keys_member(json, "trained_on");
  log.held_out = keys_member(json, "held_out");
  return log;
}

}  // namespace

VersionLog VersionLog::read(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::exists(file, error) && !error) return {};
  const SharedBytes bytes = map_file(file);
  return with_place([&] { return file.string(); }, [&] { return parse_log(bytes.view); });
}

void VersionLog::write(const std::filesystem::path& file) const {
  Json json = {{kLogFormatKey, kLogFormat},
               {"current", current},
               {"tried", join_keys(tried)},
               {"trained_on", join_keys(trained_on)},
               {"held_out", join_keys(held_out)}};
  for (const LoggedVersion& version : versions) {
    json["versions"].push_back({{"version", version.number},
                                {"parent", version.parent ? Json(*version.parent) : Json()},
                                {"time", version.time},
                                {"answers", version.answers},
                                {"dev_before", version.dev_before},
                                {"dev_after", version.dev_after},
                                {"accepted", version.accepted},
                                {"given", version.given},
                                {"identity", to_hex(version.identity)},
                                {"learnt", join_keys(version.learnt)}});
  }
  json["checksum"] = to_hex(hash_bytes(json.dump()));
  write_file(file, {json.dump(2), "\n"});
}

Keys VersionLog::learnt() const {
  Keys keys;
  for (std::optional<std::size_t> at = current; at; at = versions[*at].parent)
    keys.insert(versions[*at].learnt.begin(), versions[*at].learnt.end());
  return keys;
}

}  // namespace askwell::learn
