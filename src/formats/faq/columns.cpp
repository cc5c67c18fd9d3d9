#include "formats/faq/columns.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

/// Folded names between spaces. Of several columns, the one whose name comes first is used.
constexpr std::array<std::pair<Role, std::string_view>, 4> kUsualNames{{
    {Role::question,
     " question questions questiontext q query queries userquery userquestion utterance utterances"
     " prompt instruction input userinput pattern patterns example examples phrase phrases"
     " trainingphrase trainingphrases frage pregunta pergunta domanda vraag faq text sentence"
     " message title "},
    {Role::answer,
     " answer answers answertext a response responses botresponse reply completion output solution"
     " antwort réponse reponse respuesta resposta risposta antwoord body content "},
    {Role::label, " labeltext labelname intentname intent label "},
    {Role::category, " class tag category topic intents labels categories "},
}};

std::pair<Role, std::size_t> role_and_rank(std::string_view name) {
  constexpr std::size_t kLongestName = 64;
  if (name.size() > kLongestName) return {Role::metadata, 0};
  const std::string word = fmt::format(" {} ", fold_name(name));
  for (const auto& [role, names] : kUsualNames) {
    if (const std::size_t rank = names.find(word); rank != std::string_view::npos)
      return {role, rank};
  }
  return {Role::metadata, 0};
}

/// Such as "Question 2" or "Alternative questions".
bool is_further_wording(std::string_view name) {
  std::string folded = fold_name(name);
  folded.erase(folded.find_last_not_of("0123456789") + 1);
  if (folded.ends_with('s')) folded.pop_back();
  return is_one_of(folded, {"question", "alternatequestion", "alternativequestion", "paraphrase",
                            "similarquestion", "variant", "variation"});
}

Role qna_maker_role(std::string_view name) {
  const std::string folded = fold_name(name);
  if (folded == "metadata") return Role::tags;
  if (folded == "prompts") return Role::prompts;
  if (folded == "qnaid") return Role::id;
  // Suggestions that nobody has accepted yet.
  return folded == "suggestedquestions" ? Role::ignored : Role::metadata;
}

struct Choice {
  Role role;
  std::string_view what;
  std::string_view column;
};

std::array<Choice, 3> choices(const FaqReadOptions& options) {
  return {{{Role::question, "question", options.question_column},
           {Role::answer, "answer", options.answer_column},
           {Role::label, "label", options.label_column}}};
}

void apply_choice(std::vector<Column>& columns, const Choice& choice) {
  const std::string folded = fold_name(choice.column);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_digits(choice.column) ? choice.column == std::to_string(i + 1)
                                 : fold_name(columns[i].name) == folded) {
      columns[i].role = choice.role;
      return;
    }
  }
}

void apply_usual_name(std::vector<Column>& columns, Role wanted) {
  Column* best = nullptr;
  std::size_t best_rank = std::string_view::npos;
  for (Column& column : columns) {
    if (column.role != Role::metadata) continue;
    const auto [role, rank] = role_and_rank(column.name);
    if (role != wanted || rank >= best_rank) continue;
    best = &column;
    best_rank = rank;
  }
  if (best != nullptr) best->role = wanted;
}

bool has_label(std::span<const Column> columns) {
  return has_role(columns, Role::label) || has_role(columns, Role::category) ||
         has_role(columns, Role::id);
}

}  // namespace

Role usual_role(std::string_view name) { return role_and_rank(name).first; }

bool has_role(std::span<const Column> columns, Role role) {
  return std::any_of(columns.begin(), columns.end(),
                     [&](const Column& column) { return column.role == role; });
}

bool is_usable(std::span<const Column> columns) {
  const bool answer = has_role(columns, Role::answer);
  return has_role(columns, Role::question) ? answer || has_label(columns)
                                           : answer && has_role(columns, Role::label);
}

bool is_qna_maker(std::span<const std::string> names) {
  const auto has = [&](std::string_view wanted) {
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return fold_name(name) == wanted; });
  };
  return has("qnaid") || (has("question") && has("answer") && has("source") &&
                          (has("metadata") || has("keywords")));
}

std::vector<Column> name_columns(std::span<const std::string> names,
                                 const FaqReadOptions& options) {
  const bool qna_maker = is_qna_maker(names);
  std::vector<Column> columns;
  for (const std::string& name : names) {
    columns.push_back({name.empty() ? fmt::format("column {}", columns.size() + 1) : name,
                       qna_maker ? qna_maker_role(name) : Role::metadata});
    if (columns.back().role == Role::id && !options.label_column.empty())
      columns.back().role = Role::metadata;
  }
  for (const Choice& choice : choices(options)) {
    if (!choice.column.empty()) apply_choice(columns, choice);
  }
  if (options.question_column.empty()) {
    apply_usual_name(columns, Role::question);
    for (Column& column : columns) {
      if (column.role == Role::metadata && is_further_wording(column.name))
        column.role = Role::question;
    }
  }
  if (options.answer_column.empty()) apply_usual_name(columns, Role::answer);
  for (const Role role : {Role::label, Role::category}) {
    if (options.label_column.empty() && !has_label(columns)) apply_usual_name(columns, role);
  }
  return columns;
}

void check_columns(std::span<const Column> columns, const FaqReadOptions& options, ErrorCode code) {
  constexpr std::size_t kListed = 12;
  std::string names;
  for (const Column& column : columns.first(std::min(columns.size(), kListed)))
    names += fmt::format("{}'{}'", names.empty() ? "" : ", ", excerpt(column.name));
  for (const Choice& choice : choices(options)) {
    if (choice.column.empty() || has_role(columns, choice.role)) continue;
    fail(ErrorCode::invalid_argument, "the {} column '{}' is not among {}", choice.what,
         choice.column, names);
  }
  if (!is_usable(columns)) {
    fail(code, "no {} column among {}: name the columns to use",
         has_role(columns, Role::question) ? "answer or label" : "question", names);
  }
}

}  // namespace askwell::faq_import
