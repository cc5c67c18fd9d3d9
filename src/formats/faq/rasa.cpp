#include <algorithm>

#include "askwell/text/lines.hpp"
#include "formats/faq/readers.hpp"
#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

/// Keeps the text of [text](entity), [text]{"entity": ...} and [text][{...}, {...}].
std::string without_entities(std::string_view example) {
  constexpr std::size_t kNone = std::string_view::npos;
  std::string text;
  for (std::size_t close = 0; (close = example.find(']')) != kNone;) {
    const std::size_t open = example.rfind('[', close);
    const std::string_view rest = example.substr(close + 1);
    const std::string_view ending = rest.starts_with('(')    ? ")"
                                    : rest.starts_with('{')  ? "}"
                                    : rest.starts_with("[{") ? "]"
                                                             : "";
    if (open == kNone || ending.empty()) {
      text += example.substr(0, close + 1);
      example = rest;
      continue;
    }
    const std::size_t end = rest.find(ending);
    if (end == kNone) break;
    text.append(example.substr(0, open)).append(example.substr(open + 1, close - open - 1));
    example = rest.substr(end + 1);
  }
  return text.append(example);
}

Row intent_row(std::string_view intent, std::size_t line) {
  intent = trim_spaces(intent);
  const bool rejected = is_out_of_scope(intent.substr(0, intent.find('/')));
  return {.line = line, .label = std::string(rejected ? kOutOfScope : intent)};
}

void read_intent(const Tree& item, Builder& builder) {
  Row row = intent_row(item["intent"].text, item.line);
  for (const Tree& member : item["metadata"].children) {
    if (!member.text.empty()) row.metadata.emplace_back(member.key, member.text);
  }
  const Tree& examples = item["examples"];
  for_each_line(examples.text, [&](std::string_view example, std::size_t number) {
    const std::size_t line = examples.line + number - 1;
    example = trim(example);
    if (example.starts_with('-')) {
      row.add_question(without_entities(example.substr(1)), line);
    } else if (!example.empty()) {
      builder.warn(
          line, fmt::format("'{}' does not start with '-', so it is left out", excerpt(example)));
    }
  });
  for (const Tree& example : examples.children) {
    const Tree& text = example.is_scalar() ? example : example["text"];
    if (text.text.empty()) builder.warn(example.line, "an example without text is left out");
    row.add_question(without_entities(text.text), text.line);
  }
  builder.add(std::move(row));
}

void read_response(const Tree& response, Builder& builder) {
  constexpr std::string_view kPrefix = "utter_";
  const std::string_view name = response.key;
  Row row = intent_row(name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0), response.line);
  row.add_answer(response.is_map() ? response["text"].text : response.text);
  // Variants for one channel or one state of the dialogue come after those for all.
  for (const bool special : {false, true}) {
    for (const Tree& variant : response.children) {
      if (!response.is_list() || special != (variant.has("channel") || variant.has("condition")))
        continue;
      const bool first = row.answer.empty();
      row.add_answer(variant.is_scalar() ? variant.text : variant["text"].text);
      if (!first) continue;
      for (const Tree& button : variant["buttons"].children)
        row.follow_ups.push_back({button["title"].text, {}});
    }
  }
  builder.add(std::move(row));
}

}  // namespace

bool is_rasa(const Tree& documents) {
  return std::any_of(documents.children.begin(), documents.children.end(), [](const Tree& each) {
    return each.has("nlu") || each["responses"].is_map() || each.has("stories") ||
           each.has("rules");
  });
}

void read_rasa(const Tree& documents, Builder& builder) {
  for (const Tree& document : documents.children) {
    for (const Tree& section : document.children) {
      const std::string name = ascii_lower(section.key);
      if (name == "nlu" && (section.is_map() || !section.text.empty()))
        fail(ErrorCode::bad_file, "line {}: \"nlu\" must be a list of intents", section.line);
      if (name == "responses" && (section.is_list() || !section.text.empty()))
        fail(ErrorCode::bad_file, "line {}: \"responses\" must map names to texts", section.line);
      for (const Tree& item : section.children) {
        if (name == "responses") {
          read_response(item, builder);
        } else if (name == "nlu" && !item.has("synonym") && !item.has("regex") &&
                   !item.has("lookup")) {
          read_intent(item, builder);
        }
      }
    }
  }
}

}  // namespace askwell::faq_import
