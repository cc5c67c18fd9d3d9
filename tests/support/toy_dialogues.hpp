#pragma once

#include <array>
#include <random>
#include <string>

#include "support/json.hpp"
#include "support/tiny_model.hpp"

/// A task that a tiny model learns in seconds. A passage holds two colours, an animal and perhaps a
/// number. "colour ?" takes either colour, and "another ?" the other one, which needs the history.
/// "price ?" takes the number. "cat ?" takes the animal, and means yes if that is a cat.
namespace askwell::test {

inline TinyModel toy_model() {
  return TinyModel({.hidden = 64, .intermediate = 64, .positions = 64},
                   {"red", "blue", "green", "cat", "dog", "soil", "colour", "another", "price"});
}

/// In QuAC's format.
inline std::string toy_dialogues(std::size_t count, unsigned seed) {
  constexpr std::array kColours = {"red", "blue", "green"};
  std::mt19937 random(seed);
  Json paragraphs = Json::array();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t colour = random() % 3;
    const std::string first = kColours[colour];
    const std::string second = kColours[(colour + 1 + random() % 2) % 3];
    const std::string animal = random() % 2 == 0 ? "cat" : "dog";
    const std::string number = random() % 2 == 0 ? std::to_string(random() % 10) : "";
    std::vector<std::string> words = {first, second, animal, number};
    words.resize(6 + random() % 6, "soil");
    std::shuffle(words.begin(), words.end(), random);
    std::string context;
    for (const std::string& word : words) context += word.empty() ? "" : word + " ";
    context += "CANNOTANSWER";

    Json questions = Json::array();
    const auto ask = [&](const char* question, const std::string& answer, const char* yes_no) {
      const std::string text = answer.empty() ? "CANNOTANSWER" : answer;
      questions.push_back({{"id", fmt::format("d{}_q#{}", i, questions.size())},
                           {"question", question},
                           {"answers", {{{"text", text}, {"answer_start", context.find(text)}}}},
                           {"yesno", yes_no},
                           {"followup", questions.empty() ? "y"
                                        : answer.empty()  ? "n"
                                                          : "m"}});
    };
    ask("colour ?", first, "x");
    ask("another ?", second, "x");
    ask("price ?", number, "x");
    ask("cat ?", animal, animal == "cat" ? "y" : "n");
    paragraphs.push_back({{"context", context}, {"qas", questions}});
  }
  return Json{{"data", {{{"paragraphs", paragraphs}}}}}.dump();
}

}  // namespace askwell::test
