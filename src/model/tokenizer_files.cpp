#include <algorithm>

#include "askwell/text/lines.hpp"
#include "model/loading.hpp"

namespace askwell {
namespace {

/// The settings of tokenizer.json and then of tokenizer_config.json, which wins as in transformers.
class TokenizerBuilder {
 public:
  void read_vocabulary(std::string_view text) {
    check_utf8(text);
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    for_each_line(text,
                  [&](std::string_view line, std::size_t) { spec_.vocabulary.emplace_back(line); });
  }

  void read_tokenizer(const Json& json) {
    const Json& model = object_member(json, "model");
    // The oldest files leave the type out.
    const std::string type = optional_member<std::string>(model, "type")
                                 .value_or(model.contains("merges")   ? "BPE"
                                           : model.contains("unk_id") ? "Unigram"
                                                                      : "WordPiece");
    if (type != "WordPiece")
      fail(ErrorCode::unsupported, "the tokenizer '{}' is not supported, only WordPiece", type);
    if (optional_member<std::string>(model, "continuing_subword_prefix").value_or("##") !=
        WordPiece::kContinuation) {
      fail(ErrorCode::unsupported, "a subword prefix other than ## is not supported");
    }
    const Json& normalizer = require_step(json, "normalizer", "BertNormalizer");
    require_step(json, "pre_tokenizer", "BertPreTokenizer");
    Normalization& rules = spec_.normalization;
    rules.clean = optional_member<bool>(normalizer, "clean_text").value_or(true);
    rules.split_ideographs =
        optional_member<bool>(normalizer, "handle_chinese_chars").value_or(true);
    rules.max_word_characters = optional_member<std::size_t>(model, "max_input_chars_per_word")
                                    .value_or(rules.max_word_characters);
    lowercase_ = optional_member<bool>(normalizer, "lowercase");
    strip_accents_ = optional_member<bool>(normalizer, "strip_accents");
    spec_.unknown = member<std::string>(model, "unk_token");

    const Json& vocabulary = object_member(model, "vocab");
    for (const auto& [token, id] : vocabulary.items()) place(token, id);
    if (find_member(json, "added_tokens") == nullptr) return;
    for (const Json& added : array_member(json, "added_tokens")) {
      add(member<std::string>(added, "content"), member<std::size_t>(added, "id"), added);
    }
  }

  /// The added_tokens.json that goes with a vocab.txt.
  void read_added_tokens(const Json& json) {
    if (!json.is_object()) fail(ErrorCode::bad_file, "it must be an object from tokens to ids");
    for (const auto& [token, id] : json.items()) add(token, id, {});
  }

  void read_settings(const Json& json) {
    if (const auto value = optional_member<bool>(json, "do_lower_case")) lowercase_ = value;
    if (const auto value = optional_member<bool>(json, "strip_accents")) strip_accents_ = value;
    if (const auto value = optional_member<bool>(json, "tokenize_chinese_chars"))
      spec_.normalization.split_ideographs = *value;
    const auto name = optional_member<std::string>(json, "tokenizer_class").value_or("");
    if (name.starts_with("BertJapanese"))
      fail(ErrorCode::unsupported, "the tokenizer '{}' is not supported", name);
    read_special(json, "unk_token", spec_.unknown);
    read_special(json, "cls_token", spec_.start);
    read_special(json, "sep_token", spec_.separator);
  }

  Tokenizer build() && {
    if (!has(spec_.start) && has("<s>")) {  // MPNet's names.
      spec_.start = "<s>";
      spec_.separator = "</s>";
    }
    Normalization& rules = spec_.normalization;
    rules.lowercase = lowercase_ ? *lowercase_ : !has("A");
    rules.strip_accents = strip_accents_.value_or(rules.lowercase);
    for (AddedToken& added : spec_.added) added.any_case = added.any_case && rules.lowercase;
    std::erase_if(spec_.added, [&](const AddedToken& added) {
      const std::string& text = spec_.vocabulary[added.id];
      return text == spec_.start || text == spec_.separator || text == spec_.unknown ||
             ascii_lower(text) == ascii_lower(kNoAnswerMarker);
    });
    const auto marker =
        std::find(spec_.vocabulary.begin(), spec_.vocabulary.end(), kNoAnswerMarker);
    if (marker != spec_.vocabulary.end())
      spec_.reserved.push_back(static_cast<TokenId>(marker - spec_.vocabulary.begin()));
    return Tokenizer(std::move(spec_));
  }

 private:
  static const Json& require_step(const Json& json, std::string_view key, std::string_view wanted) {
    const Json* step = find_member(json, key);
    const std::string type = step != nullptr ? member<std::string>(*step, "type") : "none";
    if (step == nullptr || type != wanted) {
      fail(ErrorCode::unsupported, "the {} '{}' is not supported, only {}", key, type, wanted);
    }
    return *step;
  }

  static void read_special(const Json& json, std::string_view key, std::string& token) {
    const Json* value = find_member(json, key);
    if (value == nullptr) return;
    token = value->is_object() ? member<std::string>(*value, "content")
                               : member<std::string>(json, key);
  }

  [[nodiscard]] bool has(std::string_view token) const {
    return std::find(spec_.vocabulary.begin(), spec_.vocabulary.end(), token) !=
           spec_.vocabulary.end();
  }

  TokenId place(const std::string& token, const Json& number) {
    constexpr std::size_t kMaxTokens = std::size_t{1} << 21;
    if (!number.is_number_unsigned() || number.get<std::size_t>() >= kMaxTokens) {
      fail(ErrorCode::bad_file, "the id of the token '{}' is not a whole number below {}", token,
           kMaxTokens);
    }
    const auto id = number.get<TokenId>();
    if (id >= spec_.vocabulary.size()) spec_.vocabulary.resize(id + 1);
    std::string& slot = spec_.vocabulary[id];
    if (!slot.empty() && slot != token)
      fail(ErrorCode::bad_file, "the tokens '{}' and '{}' share the id {}", slot, token, id);
    slot = token;
    return id;
  }

  void add(const std::string& token, const Json& number, const Json& flags) {
    const bool in_base = number.is_number_unsigned() &&
                         number.get<std::size_t>() < spec_.vocabulary.size() &&
                         spec_.vocabulary[number.get<std::size_t>()] == token;
    const TokenId id = place(token, number);
    const bool special = optional_member<bool>(flags, "special").value_or(false);
    if (special || !in_base) spec_.reserved.push_back(id);
    // One that reads as a piece of a word could not start an answer.
    if (special || (in_base && token.starts_with(WordPiece::kContinuation))) return;
    spec_.added.push_back({id, optional_member<bool>(flags, "normalized").value_or(true),
                           optional_member<bool>(flags, "single_word").value_or(false)});
  }

  TokenizerSpec spec_;
  std::optional<bool> lowercase_;
  std::optional<bool> strip_accents_;
};

}  // namespace

Tokenizer load_tokenizer(const ModelFiles& files) {
  TokenizerBuilder builder;
  std::string_view source = "tokenizer.json";
  if (!read_json_file(files, source, [&](const Json& json) { builder.read_tokenizer(json); })) {
    source = "vocab.txt";
    const std::optional<SharedBytes> vocabulary = files.find(source);
    if (!vocabulary)
      fail(ErrorCode::not_found, "{} has neither tokenizer.json nor vocab.txt", files.name());
    with_place([&] { return files.place(source); },
               [&] { builder.read_vocabulary(vocabulary->view); });
    read_json_file(files, "added_tokens.json",
                   [&](const Json& json) { builder.read_added_tokens(json); });
  }
  for (const std::string_view settings : {"special_tokens_map.json", "tokenizer_config.json"}) {
    read_json_file(files, settings, [&](const Json& json) { builder.read_settings(json); });
  }
  return with_place([&] { return files.place(source); },
                    [&] { return std::move(builder).build(); });
}

}  // namespace askwell
