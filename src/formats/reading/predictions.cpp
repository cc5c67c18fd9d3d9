#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "askwell/formats/prediction_files.hpp"
#include "askwell/support/files.hpp"
#include "askwell/text/lines.hpp"
#include "formats/reading/fields.hpp"

namespace askwell {
namespace {

using reading::kFollowUpLetters;
using reading::kYesNoLetters;

template <class Act>
Json to_letter(std::optional<Act> act, const Names<Act, kActClasses>& letters) {
  return act ? Json(letters[*act]) : Json();
}

/// The official scorer needs a letter for every act. Those that nothing predicted get a neutral
/// one, and are named so that they are not scored when read back.
void fill_unpredicted(Json& line) {
  for (const auto& [key, letter] : {std::pair{"yesno", "x"}, {"followup", "m"}}) {
    Json& acts = line[key];
    if (std::any_of(acts.begin(), acts.end(), std::mem_fn(&Json::is_string))) continue;
    std::fill(acts.begin(), acts.end(), letter);
    line["unpredicted"].push_back(key);
  }
}

bool is_unpredicted(const Json& line, std::string_view key) {
  const Json* keys = find_member(line, "unpredicted");
  return keys != nullptr && std::find(keys->begin(), keys->end(), Json(key)) != keys->end();
}

std::string format_dialogues(const ReadingSet& data, const Predictions& predictions) {
  std::string text;
  Json line;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    if (const std::optional<Prediction>& prediction = predictions[i]) {
      line["qid"].push_back(data.questions[i].id);
      line["best_span_str"].push_back(prediction->found ? prediction->text : kCannotAnswer);
      line["yesno"].push_back(to_letter(prediction->affirmation, kYesNoLetters));
      line["followup"].push_back(to_letter(prediction->continuation, kFollowUpLetters));
    }
    const bool last = i + 1 == predictions.size() || data.questions[i + 1].turn == 0;
    if (!last || line.is_null()) continue;
    fill_unpredicted(line);
    text += std::exchange(line, {}).dump() + '\n';
  }
  return text;
}

/// Puts predictions in the order of a set's questions.
class PredictionSlots {
 public:
  explicit PredictionSlots(const ReadingSet& data)
      : data_(data), predictions_(data.questions.size()) {
    for (std::size_t i = 0; i < data.questions.size(); ++i) index_[data.questions[i].id] = i;
  }

  void add(const std::string& id, Prediction prediction) {
    const auto found = index_.find(id);
    if (found == index_.end()) return;
    std::optional<Prediction>& slot = predictions_[found->second];
    if (slot) fail(ErrorCode::bad_file, "the id '{}' is used twice", id);
    slot = std::move(prediction);
    any_ = true;
  }

  Predictions finish() && {
    if (!any_ && !data_.questions.empty()) {
      fail(ErrorCode::bad_file, "it has none of the data's question ids, such as '{}'",
           data_.questions.front().id);
    }
    return std::move(predictions_);
  }

 private:
  const ReadingSet& data_;
  std::unordered_map<std::string_view, std::size_t> index_;
  Predictions predictions_;
  bool any_ = false;
};

/// Item `i` of each of a dialogue's parallel arrays, as one object.
Json turn_of(const Json& dialogue, std::size_t i, std::size_t turns) {
  Json turn;
  for (const char* key : {"qid", "best_span_str", "yesno", "followup"}) {
    if (find_member(dialogue, key) == nullptr || is_unpredicted(dialogue, key)) continue;
    const Json& items = array_member(dialogue, key);
    if (items.size() != turns)
      fail(ErrorCode::bad_file, R"("{}" has {} items, but "qid" has {})", key, items.size(), turns);
    turn[key] = items[i];
  }
  return turn;
}

void read_dialogue(const Json& dialogue, PredictionSlots& collector) {
  const std::size_t turns = array_member(dialogue, "qid").size();
  for (std::size_t i = 0; i < turns; ++i) {
    const Json turn = turn_of(dialogue, i, turns);
    with_place([&] { return fmt::format("turn {}", i + 1); },
               [&] {
                 const auto text = member<std::string>(turn, "best_span_str");
                 const bool found = text != kCannotAnswer;
                 collector.add(reading::id_member(turn, "qid"),
                               {found, found ? text : "", std::nullopt,
                                reading::act_member(turn, kYesNoLetters),
                                reading::act_member(turn, kFollowUpLetters)});
               });
  }
}

void read_texts(const Json& texts, PredictionSlots& collector) {
  if (!texts.is_object())
    fail(ErrorCode::bad_file, "it must be an object from question id to text");
  for (const auto& item : texts.items()) {
    const std::string text = optional_member<std::string>(texts, item.key()).value_or("");
    collector.add(item.key(), {!text.empty(), text});
  }
}

}  // namespace

std::string format_predictions(const ReadingSet& data, const Predictions& predictions) {
  check_one_each(data, predictions);
  if (data.format == ReadingFormat::quac) return format_dialogues(data, predictions);
  Json texts = Json::object();
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    if (predictions[i]) texts[data.questions[i].id] = predictions[i]->text;
  }
  return texts.dump() + '\n';
}

void write_predictions(const std::filesystem::path& path, const ReadingSet& data,
                       const Predictions& predictions) {
  write_file(path, {format_predictions(data, predictions)});
}

Predictions parse_predictions(std::string_view text, const ReadingSet& data, const Limits& limits) {
  PredictionSlots collector(data);
  if (data.format != ReadingFormat::quac) {
    read_texts(parse_json(text, limits), collector);
  } else if (trim(text).starts_with('[')) {
    const Json dialogues = parse_json(text, limits);
    for (std::size_t i = 0; i < dialogues.size(); ++i) {
      with_place([&] { return fmt::format("dialogue {}", i + 1); },
                 [&] { read_dialogue(dialogues[i], collector); });
    }
  } else {
    for_each_line(text, [&](std::string_view line, std::size_t number) {
      if (trim(line).empty()) return;
      with_place([&] { return fmt::format("line {}", number); },
                 [&] { read_dialogue(parse_json(line, limits), collector); });
    });
  }
  return std::move(collector).finish();
}

Predictions read_predictions(const std::filesystem::path& path, const ReadingSet& data,
                             const ReadOptions& options) {
  const std::string text = read_text(path, options);
  return with_place([&] { return path.string(); },
                    [&] { return parse_predictions(text, data, options.limits); });
}

}  // namespace askwell
