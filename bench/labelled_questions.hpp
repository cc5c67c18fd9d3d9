#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "askwell/formats/faq_files.hpp"

namespace askwell::bench {

struct LabelledQuestion {
  std::string text;
  std::string label;
};

inline std::vector<LabelledQuestion> read_labelled(const std::filesystem::path& path) {
  const FaqData data = read_faq(std::span(&path, 1)).data;
  std::vector<LabelledQuestion> questions;
  for (const FaqEntry& entry : data.entries) {
    for (const std::string& text : entry.questions) questions.push_back({text, entry.label});
  }
  return questions;
}

}  // namespace askwell::bench
