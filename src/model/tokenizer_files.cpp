#include <algorithm>
#include <set>

#include "askwell/text/lines.hpp"
#include "model/loading.hpp"
#include "model/token_tables.hpp"

namespace askwell {
namespace {

std::string_view checked_text(std::string_view text) {
  check_utf8(text);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text;
}

/// The settings of tokenizer.json and then of tokenizer_config.json, which wins as in transformers.
class TokenizerBuilder {
 public:
  /// vocab.txt.
  void read_lines(std::string_view text) {
    for_each_line(checked_text(text), [&](std::string_view line, std::size_t) {
      tables_.vocabulary.emplace_back(line);
    });
  }

  /// vocab.json.
  void read_vocabulary(std::string_view text) {
    use_byte_level();
    tables_.read_vocabulary(text);
  }

  void read_merges(std::string_view text) {
    text = checked_text(text);
    if (text.starts_with("#version"))
      text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    tables_.merges = text;
  }

  void read_tokenizer(std::string_view text) {
    const Json json = tables_.read_tokenizer(text);
    const Json& model = object_member(json, "model");
    // The oldest files leave the type out.
    const std::string type = optional_member<std::string>(model, "type")
                                 .value_or(model.contains("merges")   ? "BPE"
                                           : model.contains("unk_id") ? "Unigram"
                                                                      : "WordPiece");
    if (type == "WordPiece") {
      read_word_piece(json, model);
    } else if (type == "BPE") {
      read_bpe(json, model);
    } else {
      fail(ErrorCode::unsupported,
           "the tokenizer '{}' is not supported, only WordPiece and byte-level BPE", type);
    }
    object_member(model, "vocab");
    if (find_member(json, "added_tokens") == nullptr) return;
    for (const Json& added : array_member(json, "added_tokens")) {
      add(member<std::string>(added, "content"), member<std::size_t>(added, "id"), added);
    }
  }

  /// The added_tokens.json that goes with a vocab.txt or a vocab.json.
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
    if (!spec_.byte_level) return;
    if (const auto value = optional_member<bool>(json, "add_prefix_space"))
      spec_.byte_level->add_prefix_space = *value;
    read_special(json, "pad_token", padding_);
    read_special(json, "mask_token", mask_);
  }

  Tokenizer build() && {
    if (!has(spec_.start) && has("<s>")) {  // MPNet's names.
      spec_.start = "<s>";
      spec_.separator = "</s>";
    }
    Normalization& rules = spec_.normalization;
    // RoBERTa's tokenizer ignores these settings.
    rules.lowercase = !spec_.byte_level && (lowercase_ ? *lowercase_ : !has("A"));
    rules.strip_accents = !spec_.byte_level && strip_accents_.value_or(rules.lowercase);
    spec_.vocabulary = std::move(tables_.vocabulary);
    for (AddedToken& added : spec_.added) added.any_case = added.any_case && rules.lowercase;
    std::erase_if(spec_.added, [&](const AddedToken& added) {
      const std::string& text = spec_.vocabulary[added.id];
      return text == spec_.start || text == spec_.separator || text == spec_.unknown ||
             text == padding_ || text == mask_ || ascii_lower(text) == ascii_lower(kNoAnswerMarker);
    });
    if (spec_.byte_level) finish_byte_level();
    const auto marker =
        std::find(spec_.vocabulary.begin(), spec_.vocabulary.end(), kNoAnswerMarker);
    if (marker != spec_.vocabulary.end())
      spec_.reserved.push_back(static_cast<TokenId>(marker - spec_.vocabulary.begin()));
    return Tokenizer(std::move(spec_));
  }

 private:
  void read_word_piece(const Json& json, const Json& model) {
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
  }

  void read_bpe(const Json& json, const Json& model) {
    const auto refuse_if = [](bool used, std::string_view key) {
      if (used) fail(ErrorCode::unsupported, "BPE with \"{}\" is not supported", key);
    };
    refuse_if(optional_member<double>(model, "dropout").value_or(0) != 0, "dropout");
    for (const std::string_view key : {"byte_fallback", "ignore_merges"})
      refuse_if(optional_member<bool>(model, key).value_or(false), key);
    for (const std::string_view key : {"continuing_subword_prefix", "end_of_word_suffix"})
      refuse_if(!optional_member<std::string>(model, key).value_or("").empty(), key);
    if (const Json* normalizer = find_member(json, "normalizer")) {
      fail(ErrorCode::unsupported, "the normalizer '{}' is not supported with BPE",
           member<std::string>(*normalizer, "type"));
    }
    const Json& splitter = require_step(json, "pre_tokenizer", "ByteLevel");
    if (!optional_member<bool>(splitter, "use_regex").value_or(true))
      fail(ErrorCode::unsupported, "ByteLevel without \"use_regex\" is not supported");
    array_member(model, "merges");
    use_byte_level();
    spec_.byte_level->add_prefix_space =
        optional_member<bool>(splitter, "add_prefix_space").value_or(false);
    read_special(model, "unk_token", spec_.unknown);
  }

  /// With RoBERTa's names, until the settings give others.
  void use_byte_level() {
    spec_.byte_level = ByteLevelSpec{};
    spec_.unknown = "<unk>";
    spec_.start = "<s>";
    spec_.separator = "</s>";
    padding_ = "<pad>";
    mask_ = "<mask>";
  }

  void finish_byte_level() {
    spec_.byte_level->merges = std::move(tables_.merges);
    // WordPiece drops spaces anyway, but here taking them away would change the next token.
    for (const AddedToken& added : spec_.added) {
      if (!stripping_.contains(added.id)) continue;
      fail(ErrorCode::unsupported,
           R"(the added token '{}' has "lstrip" or "rstrip", which is not supported with BPE)",
           spec_.vocabulary[added.id]);
    }
  }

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
    return std::find(tables_.vocabulary.begin(), tables_.vocabulary.end(), token) !=
           tables_.vocabulary.end();
  }

  void add(const std::string& token, const Json& number, const Json& flags) {
    std::optional<std::size_t> wanted;
    if (number.is_number_unsigned()) wanted = number.get<std::size_t>();
    const bool in_base =
        wanted && *wanted < tables_.vocabulary.size() && tables_.vocabulary[*wanted] == token;
    const TokenId id = tables_.place(token, wanted);
    const bool special = optional_member<bool>(flags, "special").value_or(false);
    if (special || !in_base) spec_.reserved.push_back(id);
    // One that reads as a piece of a word could not start an answer.
    if (special || (in_base && !spec_.byte_level && token.starts_with(WordPiece::kContinuation)))
      return;
    for (const std::string_view key : {"lstrip", "rstrip"}) {
      if (optional_member<bool>(flags, key).value_or(false)) stripping_.insert(id);
    }
    spec_.added.push_back({id, optional_member<bool>(flags, "normalized").value_or(true),
                           optional_member<bool>(flags, "single_word").value_or(false)});
  }

  TokenTables tables_;
  TokenizerSpec spec_;
  std::string padding_;
  std::string mask_;
  std::set<TokenId> stripping_;  ///< Added tokens that take the spaces beside them.
  std::optional<bool> lowercase_;
  std::optional<bool> strip_accents_;
};

}  // namespace

Tokenizer load_tokenizer(const ModelFiles& files) {
  TokenizerBuilder builder;
  std::string source;  // The files that were read, for errors that concern them together.
  const auto read = [&](std::string_view name, void (TokenizerBuilder::*step)(std::string_view)) {
    const std::optional<SharedBytes> bytes = files.find(name);
    if (!bytes) return false;
    with_place([&] { return files.place(name); }, [&] { (builder.*step)(bytes->view); });
    source += source.empty() ? files.place(name) : fmt::format(" and {}", name);
    return true;
  };
  if (!read("tokenizer.json", &TokenizerBuilder::read_tokenizer)) {
    if (!read("vocab.txt", &TokenizerBuilder::read_lines) &&
        !(read("vocab.json", &TokenizerBuilder::read_vocabulary) &&
          read("merges.txt", &TokenizerBuilder::read_merges))) {
      fail(ErrorCode::not_found,
           "{} has no tokenizer.json, vocab.txt, or vocab.json with merges.txt", files.name());
    }
    read_json_file(files, "added_tokens.json",
                   [&](const Json& json) { builder.read_added_tokens(json); });
  }
  for (const std::string_view settings : {"special_tokens_map.json", "tokenizer_config.json"}) {
    read_json_file(files, settings, [&](const Json& json) { builder.read_settings(json); });
  }
  return with_place([&] { return source; }, [&] { return std::move(builder).build(); });
}

}  // namespace askwell
