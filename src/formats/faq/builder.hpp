#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "askwell/formats/faq_files.hpp"

namespace askwell::faq_import {

struct Wording {
  std::string text;
  std::size_t line = 0;
};

/// What one place in a file says about one entry. Its texts are trimmed.
struct Row {
  std::size_t line = 0;
  std::vector<Wording> questions{};
  std::string label{};
  std::string answer{};
  decltype(FaqEntry::metadata) metadata{};
  std::vector<FollowUp> follow_ups{};  ///< Their labels are ids of the same file.
  bool label_is_id = false;            ///< An id means nothing outside its file.
  bool label_is_category = false;      ///< Beside answers, so perhaps only a grouping.
  bool follow_up_only = false;

  void add_question(std::string_view text, std::size_t text_line);
  /// The first is the answer. Others are variants of it, and are kept as metadata.
  void add_answer(std::string_view text);
};

bool is_out_of_scope(std::string_view label);

/// Groups the rows of all files into entries.
class Builder {
 public:
  /// Names the file that later rows and warnings come from.
  void start_file(std::string name);
  void add(Row row);
  /// Line 0 stands for the whole file.
  void warn(std::size_t line, std::string_view message);
  [[nodiscard]] std::size_t rows() const { return rows_; }
  FaqImport finish() &&;

 private:
  struct Place {
    std::size_t file;
    std::size_t line;
  };
  struct Origin {
    Place entry;
    Place answer;
    std::vector<Place> questions{};
    std::vector<std::size_t> follow_up_files{};
  };
  using Index = std::unordered_map<std::string, std::size_t>;

  [[nodiscard]] Place here(std::size_t line) const { return {files_.size() - 1, line}; }
  [[nodiscard]] std::string describe(Place place) const;
  void warn_at(Place place, std::string_view message);
  std::size_t new_entry(const Row& row);
  std::size_t unlabelled_entry(const Row& row);
  std::size_t labelled_entry(const Row& row);
  void report_near_twins();
  void make_labels_unique();
  void link_follow_ups();
  void report_shared_questions();
  void report_incomplete_entries();

  FaqImport result_;
  std::vector<Origin> origins_;  ///< One for each entry.
  std::vector<Place> out_of_scope_places_;
  std::vector<std::string> files_;
  Index by_answer_;
  Index by_label_and_answer_;
  Index latest_by_label_;
  std::size_t rows_ = 0;
};

}  // namespace askwell::faq_import
