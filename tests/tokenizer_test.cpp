#include <algorithm>

#include "askwell/model/model_files.hpp"
#include "askwell/text/sentence.hpp"
#include "support/helpers.hpp"

namespace askwell::test::tokenizer_suite {
namespace {

Tokenizer make(std::vector<std::string> words, bool cased = false) {
  words.insert(words.end(), {"[UNK]", "[CLS]", "[SEP]"});
  return Tokenizer({words, {.lowercase = !cased, .strip_accents = !cased}, {}});
}

Tokenizer load(std::initializer_list<std::pair<std::string_view, std::string_view>> contents) {
  ModelFiles files;
  for (const auto& [name, bytes] : contents) files.add(name, bytes);
  return load_tokenizer(files);
}

/// Each token, with the text that it came from if that differs.
std::string show(const Tokenizer& tokenizer, std::string_view text) {
  std::string shown;
  for (const Token& token : tokenizer.encode(text)) {
    const std::string& piece = tokenizer.text(token.id);
    const std::string_view source = text.substr(token.begin, token.end - token.begin);
    shown += piece.substr(token.continues_word ? 2 : 0) == source
                 ? piece
                 : fmt::format("{}<{}>", piece, source);
    shown += ' ';
  }
  return std::string(trim(shown));
}

TEST_CASE("accents and case follow the settings, with offsets into the original") {
  const Tokenizer uncased = make({"łodz", "ot", "##su", "sibenik", "bar"});
  CHECK(show(uncased, "Łódź Ōtsu Šibenik") == "łodz<Łódź> ot<Ōt> ##su sibenik<Šibenik>");
  CHECK(show(uncased, "Ło\u0301dz\u0301 O\u0304tsu") == "łodz<Ło\u0301dz> ot<O\u0304t> ##su");
  CHECK(show(uncased, "Bär bar BAR") == "bar<Bär> bar bar<BAR>");
  CHECK(show(make({"B", "##är", "bar", "##AR"}, true), "Bär bar BAR") == "B ##är bar B ##AR");
}

TEST_CASE("ideographs and punctuation stand alone, and invisible characters vanish") {
  const Tokenizer tokenizer =
      make({"card", "卡", "\u1112", "##\u116a", "##\u11ab", "“", "a", "##b"});
  CHECK(show(tokenizer, "card卡片 환") == "card 卡 [UNK]<片> \u1112<환> ##\u116a<환> ##\u11ab<환>");
  CHECK(show(tokenizer, "ca\u200brd\a \U0001F9FE a\U00020BB7a") ==
        "card<ca\u200brd> [UNK]<\U0001F9FE> a [UNK]<\U00020BB7> a");
  CHECK(show(tokenizer, "“card\u00a0abc") == "“ card [UNK]<abc>");
  CHECK(tokenizer.encode("a" + std::string(99, 'b')).size() == 100);
  CHECK(tokenizer.encode("a" + std::string(100, 'b')).size() == 1);
  CHECK(tokenizer.encode("á" + std::string(100, 'b')) ==
        std::vector<Token>{{tokenizer.unknown(), 0, 102}});
  CHECK(tokenizer.encode(" \r\n").empty());
}

TEST_CASE("a typed control token is plain text") {
  CHECK(show(make({"says", "[", "]", "sep"}), "says [SEP]") == "says [ sep<SEP> ]");
}

TEST_CASE("invalid UTF-8 is refused with its place") {
  const Tokenizer tokenizer = make({"a"});
  for (const char* text : {"abc\xff", "abc\xe2\x82", "abc\xed\xa0\x80", "abc\xc0\xaf"}) {
    check_error(ErrorCode::invalid_text, {"byte 3"}, [&] { (void)tokenizer.encode(text); });
  }
}

TEST_CASE("the trie gives what trying every prefix gives") {
  std::mt19937 random(1);
  const auto word = [&](std::size_t longest) {
    std::string letters(1 + random() % longest, 'a');
    for (char& letter : letters) letter = static_cast<char>('a' + random() % 3);
    return letters;
  };
  std::size_t spelled = 0;
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> vocabulary(30);
    for (std::string& token : vocabulary) token = (random() % 3 == 0 ? "" : "##") + word(5);
    const Tokenizer tokenizer = make(vocabulary);
    for (int trial = 0; trial < 30; ++trial) {
      const std::string text = word(12);
      std::string expected;
      for (std::size_t at = 0, length = text.size(); at < text.size();) {
        const std::string piece = (at == 0 ? "" : "##") + text.substr(at, length);
        if (std::ranges::count(vocabulary, piece) != 0) {
          expected += piece + " ";
          at += length;
          length = text.size() - at;
        } else if (--length == 0) {
          expected = fmt::format("[UNK]<{}>", text);
          break;
        }
      }
      spelled += expected.starts_with('[') ? 0 : 1;
      REQUIRE(show(tokenizer, text) == std::string(trim(expected)));
    }
  }
  CHECK(spelled > 500);
}

TEST_CASE("offsets of random Unicode are ordered and lie between characters") {
  const Tokenizer tokenizer = make({"a", "##a", "e", "##e", "!"});
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int i = 0; i < 12; ++i) append_character(text, random() % (i % 3 == 0 ? 0xD800 : 0x370));
    std::uint32_t previous = 0;
    for (const Token& token : tokenizer.encode(text)) {
      REQUIRE((previous <= token.begin && token.begin < token.end && token.end <= text.size()));
      REQUIRE(valid_utf8_prefix(text.substr(token.begin, token.end - token.begin)) ==
              token.end - token.begin);
      previous = token.begin;
    }
  }
}

constexpr std::string_view kTokenizerJson = R"({
  "added_tokens": [{"id": 2, "content": "[SEP]", "special": true}, {"id": 6, "content": "covid-19"},
                   {"id": 7, "content": "CANNOTANSWER"}, {"id": 8, "content": "ar", "single_word": true}],
  "normalizer": {"type": "BertNormalizer", "lowercase": true, "strip_accents": false},
  "pre_tokenizer": {"type": "BertPreTokenizer"},
  "model": {"unk_token": "[UNK]", "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "bär": 3, "bar": 4, "Bär": 5}}})";

TEST_CASE("settings come from the model's files") {
  CHECK(show(load({{"tokenizer.json", kTokenizerJson}}), "Bär") == "bär<Bär>");
  CHECK(show(load({{"tokenizer.json", kTokenizerJson},
                   {"tokenizer_config.json", R"({"do_lower_case": false})"}}),
             "Bär") == "Bär");
  CHECK(show(load({{"vocab.txt", "[UNK]\r\n[CLS]\r\n[SEP]\r\nbar\r\n"}}), "Bär") == "bar<Bär>");
  CHECK(show(load({{"vocab.txt", "[UNK]\n[CLS]\n[SEP]\nA\na"}}), "A a") == "A a");
  CHECK(load({{"vocab.txt", "<s>\n</s>\n[UNK]"}}).separator() == 1);
  check_error(ErrorCode::bad_file, {"vocab.txt", "[SEP]"},
              [] { load({{"vocab.txt", "[UNK]\n[CLS]"}}); });
  check_error(ErrorCode::unsupported, {"tokenizer.json", "Unigram"},
              [] { load({{"tokenizer.json", R"({"model": {"type": "Unigram"}})"}}); });
  check_error(ErrorCode::not_found, {"vocab.txt"}, [] { load({}); });
}

TEST_CASE("added terms are found, and added control tokens are not") {
  CHECK(show(load({{"tokenizer.json", kTokenizerJson}}), "barCOVID-19 bar ar CANNOTANSWER") ==
        "bar covid-19<COVID-19> bar ar [UNK]<CANNOTANSWER>");
}

TEST_CASE("added and control tokens are never pieces of a word") {
  const Tokenizer tokenizer = load({{"tokenizer.json", R"({
    "added_tokens": [{"id": 6, "content": "QSEP", "special": true}, {"id": 7, "content": "## H"},
                     {"id": 8, "content": "ac", "single_word": true}],
    "normalizer": {"type": "BertNormalizer", "lowercase": false}, "pre_tokenizer": {"type": "BertPreTokenizer"},
    "model": {"unk_token": "[UNK]",
              "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "a": 3, "##c": 4, "CANNOTANSWER": 5}}})"}});
  CHECK(show(tokenizer, "QSEP CANNOTANSWER acc ac ## H") ==
        "[UNK]<QSEP> [UNK]<CANNOTANSWER> a ##c ##c ac ## H");
  CHECK_FALSE(tokenizer.encode("## H").at(0).continues_word);
}

TEST_CASE("decomposed letters can be composed, keeping their offsets") {
  const Tokenizer tokenizer = make({"M", "##ü", "환"}, true);
  std::vector<Token> tokens;
  tokenizer.encode("Mu\u0308 \u1112\u116a\u11ab", tokens, Accents::composed);
  CHECK(tokens == std::vector<Token>{{0, 0, 1}, {1, 1, 4, true}, {2, 5, 14}});
  CHECK(show(tokenizer, "Mu\u0308") == "[UNK]<Mu\u0308>");
}

TEST_CASE("a damaged tokenizer.json works or is refused") {
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    try {
      const Tokenizer tokenizer =
          load({{"tokenizer.json", mutate(std::string(kTokenizerJson), random)}});
      for (const Token& token : tokenizer.encode("Bär bar covid-19"))
        REQUIRE(token.id < tokenizer.size());
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK((refused > 100 && refused < 1000));
}

TEST_CASE("a quotation is shown in its sentence") {
  const std::string_view text = "One. It costs 3.40\nin all. Three.\n\nNo stop";
  const auto around = [&](std::string_view quote) {
    const Surroundings found =
        surroundings(text, text.find(quote), text.find(quote) + quote.size());
    return fmt::format("{}|{}", found.before, found.after);
  };
  CHECK(around("costs") == "It | 3.40\nin all.");
  CHECK(around("One") == "|.");
  CHECK(around("stop") == "No |");
  CHECK(surroundings("ééééxéééé", 8, 9, 3).before.size() == 4);
}

}  // namespace
}  // namespace askwell::test::tokenizer_suite
