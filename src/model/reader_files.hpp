#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "askwell/model/model.hpp"
#include "model/safetensors.hpp"

/// askwell.json and askwell.safetensors: what the trainer adds to a Hugging Face model. They are
/// files of their own, so that transformers and PEFT find nothing strange in theirs.
namespace askwell {

using NamedFiles = std::map<std::string, std::string, std::less<>>;

inline constexpr std::string_view kMarksTensor = "marks";
inline constexpr std::string_view kAffirmationHead = "affirmation";
inline constexpr std::string_view kContinuationHead = "continuation";
inline constexpr std::string_view kSkimHead = "skim";

/// Fills `config.reader` and `config.no_answer`, if the model has these files.
void read_reader_files(const ModelFiles& files, ModelConfig& config);

/// The hash of the weights that an adapter was trained on, if its files say.
std::optional<std::uint64_t> expected_base(const ModelFiles& files);

struct ReaderSettings {
  NoAnswer no_answer;
  ScoreCalibration calibration;
  std::size_t max_answer_tokens;
  std::optional<std::uint64_t> base;
};

/// The text of askwell.json, with the checksums of the small tensor files among `files`.
std::string write_reader_settings(const ReaderSettings& settings, const NamedFiles& files);

}  // namespace askwell
