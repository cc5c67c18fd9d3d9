#include "formats/faq/dialogflow.hpp"

#include "formats/page_sections.hpp"
#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPhrasesMark = "_usersays_";

/// An empty value if there is no such file.
Tree read_neighbour(const FileSet& files, const fs::path& path, const Limits& limits) {
  if (!files.has(path)) return {};
  Tree values =
      with_place([&] { return path.string(); },
                 [&] { return parse_json_values(files.decode(files.bytes(path)), limits); });
  return values.children.empty() ? Tree{} : std::move(values.children.front());
}

std::vector<std::string_view> texts_of(const Tree& text_or_list) {
  std::vector<std::string_view> texts;
  if (!text_or_list.text.empty()) texts.emplace_back(text_or_list.text);
  for (const Tree& item : text_or_list.children) texts.emplace_back(item.text);
  return texts;
}

/// Each text message is shown, in one of its variants.
void add_text_message(const Tree& message, Row& row) {
  const std::vector<std::string_view> variants = texts_of(message["speech"]);
  if (variants.empty()) return;
  append_paragraph(row.answer, trim_spaces(variants.front()));
  for (const std::string_view variant : std::span(variants).subspan(1)) row.add_answer(variant);
}

/// The cards of Dialogflow Messenger.
void add_rich_message(const Tree& message, Row& row) {
  for (const Tree& card : message["payload"]["richContent"].children) {
    for (const Tree& part : card.children) {
      for (const std::string_view key : {"title", "subtitle", "text"}) {
        for (const std::string_view text : texts_of(part[key]))
          append_paragraph(row.answer, trim_spaces(text));
      }
      for (const Tree& chip : part["options"].children)
        row.follow_ups.push_back({chip["text"].text, {}});
    }
  }
}

void add_spoken_message(const Tree& message, const Limits& limits, Row& row) {
  append_paragraph(row.answer, trim_spaces(message["textToSpeech"].text));
  if (!row.answer.empty()) return;
  for (const PageSection& section : html_sections(message["ssml"].text, limits))
    append_paragraph(row.answer, section.text);
}

/// Takes text for all platforms, else cards, else what one platform shows or says.
void add_response(const Tree& intent, std::string_view language, const Limits& limits, Row& row) {
  std::vector<const Tree*> messages;
  for (const Tree& response : intent["responses"].children) {
    for (const Tree& message : response["messages"].children) {
      if (language.empty() || !message.has("lang") || ascii_lower(message["lang"].text) == language)
        messages.push_back(&message);
    }
  }
  for (const Tree* message : messages) {
    if (!message->has("platform")) add_text_message(*message, row);
  }
  if (!row.answer.empty()) return;
  for (const Tree* message : messages) add_rich_message(*message, row);
  for (const Tree* message : messages) {
    if (row.answer.empty()) add_text_message(*message, row);
    if (row.answer.empty()) add_spoken_message(*message, limits, row);
  }
}

Row intent_row(const Tree& intent) {
  const bool fallback = intent["fallbackIntent"].text == "true";
  return {.label = std::string(fallback ? kOutOfScope : trim_spaces(intent["name"].text))};
}

void add_phrases(const Tree& phrases, Row& row) {
  for (const Tree& phrase : phrases.children) {
    if (!phrase["data"].is_list())
      fail(ErrorCode::bad_file, "line {}: a training phrase has no \"data\" list", phrase.line);
    std::string text;
    for (const Tree& part : phrase["data"].children) text += part["text"].text;
    row.add_question(text, phrase.line);
  }
}

}  // namespace

bool is_dialogflow_setting(const FileSet& files, const fs::path& path) {
  const fs::path folder = path.parent_path();
  if (folder.filename() == "entities") return files.has(folder.parent_path() / "agent.json");
  return is_one_of(path.filename().string(), {"agent.json", "package.json"}) &&
         files.has(folder / "agent.json") && files.has(folder / "package.json");
}

bool read_dialogflow(const FileSet& files, const fs::path& path, const Tree& json,
                     const Limits& limits, Builder& builder) {
  const std::string stem = path.stem().string();
  const std::size_t mark = stem.rfind(kPhrasesMark);
  const bool phrases = mark != std::string::npos && json.is_list();
  if (!phrases && !(json.has("name") && json["responses"].is_list())) return false;

  const fs::path folder = path.parent_path();
  const std::string language =
      ascii_lower(read_neighbour(files, folder / ".." / "agent.json", limits)["language"].text);
  if (phrases && !language.empty() &&
      ascii_lower(stem.substr(mark + kPhrasesMark.size())) != language) {
    fail(ErrorCode::unsupported, "it is not in the agent's default language, '{}'",
         excerpt(language));
  }
  Row row;
  if (phrases) {
    const std::string name = stem.substr(0, mark);
    row = intent_row(read_neighbour(files, folder / (name + ".json"), limits));
    if (row.label.empty()) row.label = repair_utf8(name);
    add_phrases(json, row);
  } else {
    row = intent_row(json);
    add_response(json, language, limits, row);
    add_phrases(json["userSays"], row);  // Where older exports keep them.
  }
  // An intent without phrases is a step that only an event or another intent leads to.
  row.follow_up_only = row.questions.empty();
  builder.add(std::move(row));
  return true;
}

}  // namespace askwell::faq_import
