#include "askwell/model/hub.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "askwell/model/model_files.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

constexpr auto kReaderFiles = std::to_array<PinnedFile>({
    {"config.json", "9f355b9ad53dd4a461c905ee61c1a7eb2eb29673"},
    {"tokenizer.json", "75801df688e89a96f642b98cbdd97288f5207518"},
    {"tokenizer_config.json", "aac38a7e77d26ab014535f08e19d6b98023a7c71"},
    {"model.safetensors", "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80"},
});

constexpr auto kDistilledReaderFiles = std::to_array<PinnedFile>({
    {"config.json", "41b2befbb5d0e14dead1bcc87b900d49098d7079"},
    {"tokenizer.json", "3506cd531024c4fad2649aec20f7aa2020bca693"},
    {"tokenizer_config.json", "2ba5de7675473164e07f3b3531748c9a6f113a2c"},
    {"model.safetensors", "f198de8ef6e40aeccd6eaa86e34dde73c3bb4bf0e54003cd182a18c29a1811db"},
});

constexpr auto kEncoderFiles = std::to_array<PinnedFile>({
    {"config.json", "72b987fd805cfa2b58c4c8c952b274a11bfd5a00"},
    {"tokenizer.json", "cb202bfe2e3c98645018a6d12f182a434c9d3e02"},
    {"tokenizer_config.json", "c79f2b6a0cea6f4b564fed1938984bace9d30ff0"},
    {"modules.json", "952a9b81c0bfd99800fabf352f69c7ccd46c5e43"},
    {"sentence_bert_config.json", "59d594003bf59880a884c574bf88ef7555bb0202"},
    {"1_Pooling/config.json", "d1514c3162bbe87b343f565fadc62e6c06f04f03"},
    {"model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
});

constexpr auto kFaqEncoderFiles = std::to_array<PinnedFile>({
    {"config.json", "b9fd4298819da011007a6a4ceb728c860914fc88"},
    {"tokenizer.json", "7c8e194053bc80e27e19bb2125469e4f289ab2b3"},
    {"tokenizer_config.json", "20ae1276042f43d1c80f4f7b7f084a8704592c1d"},
    {"modules.json", "952a9b81c0bfd99800fabf352f69c7ccd46c5e43"},
    {"sentence_bert_config.json", "4eb670bb4e7f34e9031acec2b86d39e5c921198e"},
    {"1_Pooling/config.json", "4e09f293dfe90bba49f87cfe7996271f07be2666"},
    {"model.safetensors", "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658"},
});

constexpr auto kPlainBertFiles = std::to_array<PinnedFile>({
    {"config.json", "45a2321a7ecfdaaf60a6c1fd7f5463994cc8907d"},
    {"tokenizer.json", "949a6f013d67eb8a5b4b5b46026217b888021b88"},
    {"tokenizer_config.json", "e5c73d8a50df1f56fb5b0b8002d7cf4010afdccb"},
    {"model.safetensors", "68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3"},
});

constexpr auto kPinnedModels = std::to_array<PinnedModel>({
    {kDefaultReaderBase, "12b287c9df677e28b07f0a023850dba68c997dbf", kReaderFiles},
    {kDistilledReader, "564e9b582944a57a3e586bbb98fd6f0a4118db7f", kDistilledReaderFiles},
    {kDefaultEncoder, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", kEncoderFiles},
    {kDefaultFaqEncoder, "e8c3b32edf5434bc2275fc9bab85f82640a19130", kFaqEncoderFiles},
    {kPlainBert, "86b5e0934494bd15c9632b12f734a8a67f723594", kPlainBertFiles},
});

/// One part of a name. It becomes part of a path and of a URL, so nothing else is let through.
bool is_plain_part(std::string_view part) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  return !part.empty() && part.front() != '.' && !part.contains("--") &&
         part.find_first_not_of(kAllowed) == std::string_view::npos;
}

}  // namespace

bool is_hex_hash(std::string_view text, std::size_t digits) {
  return text.size() == digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

fs::path hub_cache_directory() {
  if (const auto cache = path_from_environment("HF_HUB_CACHE")) return *cache;
  return hub_home_directory() / "hub";
}

fs::path hub_home_directory() {
  if (const auto home = path_from_environment("HF_HOME")) return *home;
  return user_cache_directory() / "huggingface";
}

std::optional<HubModel> HubModel::parse(std::string_view text) {
  const std::size_t at = text.find('@');
  const std::string_view name = text.substr(0, at);
  const std::size_t slash = name.find('/');
  HubModel model{std::string(name),
                 at == std::string_view::npos ? "main" : std::string(text.substr(at + 1))};
  if (!is_plain_part(name.substr(0, slash)) || !is_plain_part(name.substr(slash + 1)) ||
      !is_plain_part(model.revision)) {
    return std::nullopt;
  }
  for (const PinnedModel& pin : kPinnedModels) {
    if (pin.name == name && (at == std::string_view::npos || pin.commit == model.revision)) {
      model.revision = pin.commit;
      model.pin = &pin;
    }
  }
  return model;
}

fs::path HubModel::repository() const {
  std::string folder = "models--" + name;
  if (const std::size_t slash = folder.find('/'); slash != std::string::npos)
    folder.replace(slash, 1, "--");
  return hub_cache_directory() / folder;
}

std::optional<fs::path> HubModel::snapshot() const {
  std::string commit = revision;
  if (!is_hex_hash(commit, kCommitDigits))
    std::ifstream(repository() / "refs" / revision) >> commit;
  fs::path folder = repository() / "snapshots" / commit;
  std::error_code ignored;
  if (!is_hex_hash(commit, kCommitDigits) || !fs::is_directory(folder, ignored))
    return std::nullopt;
  if (pin != nullptr) {
    // Another client may have fetched the weights alone, and they would then be pooled wrongly.
    const auto present = [&](const PinnedFile& file) {
      return file.name == kWeightsFile || fs::exists(folder / file.name, ignored);
    };
    if (!std::all_of(pin->files.begin(), pin->files.end(), present)) return std::nullopt;
  }
  return folder;
}

}  // namespace askwell
