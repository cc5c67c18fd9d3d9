#include <algorithm>
#include <map>
#include <regex>
#include <thread>

#include "askwell/model/model_files.hpp"
#include "support/helpers.hpp"
#include "support/json.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::bpe_suite {
namespace {

using Strings = std::vector<std::string>;
using Merges = std::vector<std::pair<std::string, std::string>>;
using Files = std::map<std::string, std::string>;

Json tokenizer_json(const Merges& merges) {
  Json vocabulary = Json::object();
  const auto add = [&](const std::string& token) { vocabulary.emplace(token, vocabulary.size()); };
  for (const std::string& token : byte_level_vocabulary()) add(token);
  Json lines = Json::array();
  for (const auto& [left, right] : merges) {
    for (const std::string& token : {left, right, left + right}) add(byte_level_text(token));
    lines.push_back(byte_level_text(left) + " " + byte_level_text(right));
  }
  return {{"pre_tokenizer", {{"type", "ByteLevel"}, {"add_prefix_space", false}}},
          {"model", {{"type", "BPE"}, {"vocab", vocabulary}, {"merges", lines}}}};
}

Tokenizer load(const Files& contents) {
  ModelFiles files;
  for (const auto& [name, bytes] : contents) files.add(name, bytes);
  return load_tokenizer(files);
}

Tokenizer from_json(const Json& json) { return load({{"tokenizer.json", json.dump()}}); }

Json sample() {
  return tokenizer_json({{" ", "a"}, {"a", "b"}, {" a", "b"}, {" ", "B"}, {"1", "2"}, {" ", "("}});
}

std::vector<Token> encode(const Tokenizer& tokenizer, std::string_view text, Accents accents) {
  std::vector<Token> tokens;
  tokenizer.encode(text, tokens, accents);
  return tokens;
}

Strings pieces(const Tokenizer& tokenizer, std::string_view text,
               Accents accents = Accents::as_written) {
  Strings found;
  for (const Token& token : encode(tokenizer, text, accents))
    found.push_back(tokenizer.text(token.id));
  return found;
}

/// What each token covers, with a bar between.
std::string sources(const Tokenizer& tokenizer, std::string_view text, Accents accents) {
  std::string shown;
  for (const Token& token : encode(tokenizer, text, accents))
    shown.append("|").append(text.substr(token.begin, token.end - token.begin));
  return shown.substr(1);
}

/// The units that the span decoder sees.
Strings words(const Tokenizer& tokenizer, std::string_view text) {
  Strings found;
  std::uint32_t begin = 0;
  for (const Token& token : encode(tokenizer, text, Accents::composed)) {
    if (!token.continues_word) {
      begin = token.begin;
      found.emplace_back();
    }
    found.back() = text.substr(begin, token.end - begin);
  }
  return found;
}

std::string draw(std::mt19937& random, const Strings& parts, std::size_t most) {
  std::string text;
  for (std::size_t n = 1 + random() % most; n > 0; --n) text += parts[random() % parts.size()];
  return text;
}

/// BPE by its definition: one merge at a time.
Strings merge_slowly(const Merges& merges, std::string_view word) {
  std::map<Merges::value_type, std::size_t> ranks;
  for (std::size_t rank = 0; rank < merges.size(); ++rank) ranks[merges[rank]] = rank;
  Strings parts;
  for (const char byte : word) parts.emplace_back(1, byte);
  while (true) {
    std::pair<std::size_t, std::size_t> best{merges.size(), 0};
    for (std::size_t at = 0; at + 1 < parts.size(); ++at) {
      const auto found = ranks.find({parts[at], parts[at + 1]});
      if (found != ranks.end()) best = std::min(best, {found->second, at});
    }
    if (best.first == merges.size()) return parts;
    parts[best.second] += parts[best.second + 1];
    parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(best.second) + 1);
  }
}

TEST_CASE("short and long words merge as the definition says, whatever the order of the merges") {
  std::mt19937 random(1);
  const Strings letters = {"a", "b", "c"};
  for (int round = 0; round < 60; ++round) {
    Merges merges(40);
    for (auto& merge : merges) merge = {draw(random, letters, 3), draw(random, letters, 2)};
    const Tokenizer tokenizer = from_json(tokenizer_json(merges));
    for (int trial = 0; trial < 40; ++trial) {
      const std::string word = draw(random, letters, trial % 4 == 0 ? 130 : 5);
      const Strings expected = merge_slowly(merges, word);
      REQUIRE(pieces(tokenizer, word) == expected);
      REQUIRE(pieces(tokenizer, word) == expected);  // A whole word is remembered by now.
    }
  }
}

TEST_CASE("words are cut as GPT-2's pattern cuts them") {
  const std::regex pattern(
      R"('s|'t|'re|'ve|'m|'ll|'d| ?[a-zA-Z]+| ?[0-9]+| ?[^\sa-zA-Z0-9]+|\s+(?!\S)|\s+)");
  const Strings parts = {" ", " ",  "\n", "\t", "'", "'", "s",
                         "S", "re", "l",  "d",  "7", ".", "\x1c"};
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    const std::string text = draw(random, parts, 10);
    std::size_t at = 0;
    for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end;
         ++match) {
      at = byte_words::word_end(text, at);
      REQUIRE(at == static_cast<std::size_t>(match->position() + match->length()));
    }
    REQUIRE(at == text.size());
  }
  CHECK(byte_words::word_end(" é卡\u1C89²", 0) == 9);
  CHECK(byte_words::word_end("²7\u0301", 0) == 3);
  CHECK(byte_words::word_end("\u00a0\u2003\u00a0a", 0) == 5);
}

TEST_CASE("offsets leave out spaces and cover whole characters") {
  const Tokenizer tokenizer = from_json(sample());
  CHECK(tokenizer.byte_level());
  CHECK(pieces(tokenizer, "ab  ab\né") == Strings{"ab", "Ġ", "Ġab", "Ċ", "Ã", "©"});
  CHECK(sources(tokenizer, "ab  ab\né", Accents::as_written) == "ab||ab|\n|é|é");
  CHECK(sources(tokenizer, " ab \r\n é ", Accents::composed) == "ab|é|é|é");
  CHECK(sources(tokenizer, "\uFEFFa\u200bb e\u0301\a", Accents::composed) ==
        "a\u200bb|e\u0301|e\u0301|e\u0301");
}

TEST_CASE("a saved file reads like a clean one") {
  const Tokenizer tokenizer = from_json(sample());
  CHECK(pieces(tokenizer, "\uFEFF ab\r\n\r\n\tMu\u0308l\u00adler\u00a0 \u200b \u212B\x01\n",
               Accents::composed) == pieces(tokenizer, "ab Müller \u00C5"));
  CHECK(pieces(tokenizer, " \r\n\u00a0\uFEFF\u3000", Accents::composed).empty());
  CHECK(pieces(tokenizer, "").empty());
}

TEST_CASE("clean text is utf8proc's NFC, and its tokens point at characters of the original") {
  const Strings parts = {"a",      "e",      "ab",     ".",      " ",      "\u0301", "\u0323",
                         "\u0308", "é",      "\u1EC7", "\u212B", "\u1112", "\u116a", "\u11ab",
                         "화",     "\u0CC6", "\u0CC2", "\u0CD5", "\u0F73", "\u0958", "\uF900",
                         "卡",     "😀",     "\r\n",   "\u00a0", "\u200b", "\a"};
  const std::regex invisible("\u200b|\a");
  const std::regex blanks("( |\r\n|\u00a0)+");
  const Tokenizer tokenizer = from_json(sample());
  std::mt19937 random(3);
  for (int round = 0; round < 3000; ++round) {
    const std::string text = draw(random, parts, 12);
    const std::string plain(
        trim(std::regex_replace(std::regex_replace(text, invisible, ""), blanks, " ")));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
        utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(plain.c_str())), &std::free);
    const std::string expected = reinterpret_cast<const char*>(composed.get());
    REQUIRE(std::string(CleanText(text).text()) == expected);
    REQUIRE(pieces(tokenizer, text, Accents::composed) == pieces(tokenizer, expected));
    Token last{0, 0, 0};
    for (const Token& token : encode(tokenizer, text, Accents::composed)) {
      REQUIRE((last.begin <= token.begin && last.end <= token.end && token.begin < token.end));
      const std::string source = text.substr(token.begin, token.end - token.begin);
      REQUIRE(valid_utf8_prefix(source) == token.end - token.begin);
      REQUIRE(trim(source).size() == source.size());
      last = token;
    }
  }
  CHECK(std::string(CleanText("화\u11A7").text()) == "화\u11A7");
}

TEST_CASE("answers can start and end only between words") {
  const Tokenizer tokenizer = from_json(sample());
  CHECK(words(tokenizer, "Gate:\r\n\r\n  B12 at 9am") == Strings{"Gate", ":", "B12", "at", "9am"});
  CHECK(words(tokenizer, "Ask (Wojciechowska) in Łódź.") ==
        Strings{"Ask", "(", "Wojciechowska", ")", "in", "Łódź", "."});
  CHECK(words(tokenizer, "在 苏州“东”a卡b") ==
        Strings{"在", "苏", "州", "“", "东", "”", "a", "卡", "b"});
  CHECK(words(tokenizer, "हिन्दी q\u0301x 😀 ❤\uFE0Fok") ==
        Strings{"हिन्दी", "q\u0301x", "😀", "❤\uFE0F", "ok"});
}

TEST_CASE("text never yields a control token, even where merges would spell it") {
  Json json = sample();
  json["added_tokens"] = {
      {{"content", "ab"}, {"id", json["model"]["vocab"]["ab"]}, {"special", true}},
      {{"content", "<mask>"}, {"id", 400}, {"lstrip", true}}};
  const Tokenizer tokenizer = from_json(json);
  CHECK(pieces(tokenizer, "ab<s></s><mask>").size() == 15);
  CHECK((tokenizer.start() == 0 && tokenizer.separator() == 2));
}

TEST_CASE("added terms and the prefix space") {
  Json json = sample();
  json["added_tokens"] = {{{"content", "x é"}, {"id", 400}}};
  CHECK(pieces(from_json(json), "ab x éab") == Strings{"ab", "Ġ", "x é", "ab"});
  CHECK(words(from_json(json), "ab x\ne\u0301.") == Strings{"ab", "x\ne\u0301", "."});
  json["pre_tokenizer"]["add_prefix_space"] = true;
  const Tokenizer spaced = from_json(json);
  CHECK(pieces(spaced, "ab x éab") == Strings{"Ġab", "Ġ", "x é", "Ġab"});
  CHECK(pieces(spaced, " ab") == Strings{"Ġab"});
  CHECK(pieces(spaced, "").empty());
  CHECK(sources(spaced, "z ab", Accents::as_written) == "|z|ab");
  CHECK(sources(spaced, "\nz ab", Accents::composed) == "z|z|ab");
  const Tokenizer overruled = load({{"tokenizer.json", json.dump()},
                                    {"tokenizer_config.json", R"({"add_prefix_space": false})"}});
  CHECK(pieces(overruled, "ab") == Strings{"ab"});
  for (const Tokenizer* tokenizer : {&spaced, &overruled}) {
    for (const Accents accents : {Accents::as_written, Accents::composed}) {
      check_error(ErrorCode::invalid_text, {"byte 7"},
                  [&] { encode(*tokenizer, "x é ab\xe2\x82", accents); });
    }
  }
}

TEST_CASE("very long runs take no quadratic time") {
  const Tokenizer tokenizer = from_json(tokenizer_json({{"a", "a"}, {"aa", "aa"}}));
  constexpr std::size_t kCount = 1 << 19;
  CHECK(tokenizer.encode(std::string(kCount, 'a')).size() == kCount / 4);
  CHECK(tokenizer.encode(std::string(kCount, ' ')).size() == kCount);
  std::string marks = "q";
  while (marks.size() < kCount) marks += "\u0301\u0323";
  CHECK(words(tokenizer, marks + "q").size() == 1);
}

TEST_CASE("threads share a tokenizer") {
  const Tokenizer tokenizer = from_json(sample());
  Strings other;
  std::thread thread([&] { other = pieces(tokenizer, "ab ab 12 ab"); });
  const Strings own = pieces(tokenizer, "ab ab 12 ab");
  thread.join();
  CHECK(own == other);
}

TEST_CASE("every way of saving the tokenizer loads alike") {
  Json json = tokenizer_json({{" ", "a"}, {" a", "b"}, {"#", "#"}, {"\"", "\\"}});
  json["model"]["vocab"]["😀/\t"] = 400;
  const std::string vocabulary = json["model"]["vocab"].dump(-1, ' ', true);
  std::vector<Files> forms = {
      {{"tokenizer.json", json.dump()}},
      {{"tokenizer.json", "\uFEFF" + json.dump(2, ' ', true)}},
      {{"vocab.json", vocabulary}, {"merges.txt", "#version: 0.2\nĠ a\nĠa b\n# #\n\" \\\n\n"}},
      {{"vocab.json", vocabulary}, {"merges.txt", "\uFEFFĠ a\r\nĠa b\r\n# #\r\n\" \\"}}};
  json["model"]["merges"] = Json::parse(R"([["Ġ", "a"], ["Ġa", "b"], ["#", "#"], ["\"", "\\"]])");
  json["model"].erase("type");
  forms.push_back({{"tokenizer.json", json.dump(1)}});
  for (const Files& files : forms) {
    const Tokenizer tokenizer = load(files);
    CHECK(pieces(tokenizer, " ab##\"\\A") == Strings{"Ġab", "##", "\"\\", "A"});
    CHECK(tokenizer.text(400) == "😀/\t");
  }
}

TEST_CASE("what is not implemented or not consistent is refused by name") {
  const auto refused = [](ErrorCode code, const char* path, const char* value, const char* cause) {
    Json json = sample();
    json[Json::json_pointer(path)] = Json::parse(value);
    check_error(code, {"tokenizer.json", cause}, [&] { from_json(json); });
  };
  constexpr ErrorCode kUnsupported = ErrorCode::unsupported;
  refused(kUnsupported, "/model/dropout", "0.1", "dropout");
  refused(kUnsupported, "/model/byte_fallback", "true", "byte_fallback");
  refused(kUnsupported, "/model/ignore_merges", "true", "ignore_merges");
  refused(kUnsupported, "/model/end_of_word_suffix", R"("</w>")", "end_of_word_suffix");
  refused(kUnsupported, "/model/continuing_subword_prefix", R"("##")", "continuing_subword_prefix");
  refused(kUnsupported, "/normalizer", R"({"type": "NFKC"})", "NFKC");
  refused(kUnsupported, "/pre_tokenizer/type", R"("Metaspace")", "Metaspace");
  refused(kUnsupported, "/pre_tokenizer/use_regex", "false", "use_regex");
  refused(kUnsupported, "/added_tokens", R"([{"content": "x1", "id": 400, "lstrip": true}])", "x1");
  constexpr ErrorCode kBad = ErrorCode::bad_file;
  refused(kBad, "/model/merges", "null", "merges");
  refused(kBad, "/model/vocab", "[]", "vocab");
  refused(kBad, "/model/merges/1", R"("ab")", "merge 2: 'ab'");
  refused(kBad, "/model/merges/1", R"("a b\na b")", "merge 2");
  refused(kBad, "/model/merges/1", R"("")", "merge 2");
  refused(kBad, "/model/merges/1", R"("x y")", "lacks");
  refused(kBad, "/model/merges/1", R"(["a", "b", "c"])", "line 1");
  refused(kBad, "/model/merges/1", "7", "line 1");
  for (const char* id : {"-1", "400.5", "1e3", "\"400\"", "2097152", "99999999999999999999"})
    refused(kBad, "/model/vocab/zz", id, "'zz'");
  refused(kBad, "/model/vocab/zz", "0", "share the id 0");

  Json json = sample();
  const std::string vocabulary = json["model"]["vocab"].dump();
  json["model"]["vocab"].erase("z");
  check_error(kBad, {"byte 0x7A"}, [&] { from_json(json); });
  check_error(ErrorCode::not_found, {"merges.txt"}, [&] { load({{"vocab.json", vocabulary}}); });
  check_error(kBad, {"merges.txt", "merge 2", "'x y'"},
              [&] { load({{"vocab.json", vocabulary}, {"merges.txt", "a b\nx y"}}); });
  for (const char* text : {"\n{\"a\\q\": 1}", "\n{\"\\ud800a\": 1}", "\n{\"\xC3\": 1}",
                           "\n{\"a\": 01}", "\n{\"a\": 1,}", "\n{} 1", "\n{\"a\\"}) {
    check_error(kBad, {"vocab.json", "not valid JSON", "line 2"},
                [&] { load({{"vocab.json", text}, {"merges.txt", ""}}); });
  }
}

TEST_CASE("damaged files work or are refused, and only valid JSON works") {
  const Json json = sample();
  const std::vector<Files> forms = {
      {{"tokenizer.json", json.dump(-1, ' ', true)}},
      {{"vocab.json", json["model"]["vocab"].dump()}, {"merges.txt", "Ġ a\na b\nĠa b\n1 2\n"}}};
  std::mt19937 random(4);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    Files files = forms[round % 2];
    auto& [name, bytes] = *std::next(files.begin(), static_cast<int>(random() % files.size()));
    bytes = mutate(bytes, random);
    try {
      const Tokenizer tokenizer = load(files);
      REQUIRE((name == "merges.txt" || Json::accept(bytes)));
      for (const Token& token : encode(tokenizer, "ab ab B12 é卡", Accents::composed))
        REQUIRE(token.id < tokenizer.size());
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK((refused > 200 && refused < 2000));
}

}  // namespace
}  // namespace askwell::test::bpe_suite
