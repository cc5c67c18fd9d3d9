#include "model/reader_files.hpp"

#include <array>
#include <cmath>

#include "askwell/model/batch.hpp"
#include "askwell/reader/acts.hpp"
#include "askwell/support/hash.hpp"
#include "model/loading.hpp"

namespace askwell {
namespace {

constexpr std::size_t kFormatVersion = 1;
constexpr std::array kCheckedFiles = {kReaderTensorsFile, kAdapterWeightsFile};

void read_settings(const ModelFiles& files, const Json& json, ModelConfig& config) {
  if (const auto version = member<std::size_t>(json, "format"); version != kFormatVersion) {
    fail(ErrorCode::unsupported, "its format version is {}, and this release reads {}", version,
         kFormatVersion);
  }
  for (const std::string_view name : kCheckedFiles) {
    const auto checksum = hash_member(object_member(json, "checksums"), name);
    if (checksum && hash_bytes(files.require(name).view) != *checksum)
      fail(ErrorCode::bad_file, "{} is damaged, or from another training run", name);
  }
  config.no_answer = kNoAnswerNames.parse(member<std::string>(json, "no_answer"));
  config.reader.max_answer_tokens = member<std::size_t>(json, "max_answer_tokens");
  config.reader.consensus = true;
  ScoreCalibration& calibration = config.reader.calibration;
  calibration = {static_cast<float>(member<double>(json, "no_answer_margin")),
                 static_cast<float>(member<double>(json, "score_scale"))};
  if (!(std::isfinite(calibration.margin + calibration.scale) && calibration.scale > 0))
    fail(ErrorCode::bad_file, R"("no_answer_margin" must be finite, and "score_scale" above 0)");
}

std::optional<DenseLayer> read_head(const Safetensors& tensors, std::string_view name,
                                    std::size_t outputs, std::size_t inputs) {
  const std::string weight = fmt::format("{}.weight", name);
  if (!tensors.contains(weight)) return std::nullopt;
  return DenseLayer{tensors.require(weight, {outputs, inputs}).read(),
                    tensors.require(fmt::format("{}.bias", name), {outputs}).read()};
}

}  // namespace

void read_reader_files(const ModelFiles& files, ModelConfig& config) {
  if (!read_json_file(files, kReaderSettingsFile,
                      [&](const Json& json) { read_settings(files, json, config); })) {
    return;
  }
  const SharedBytes bytes = files.require(kReaderTensorsFile);
  with_place([&] { return files.place(kReaderTensorsFile); },
             [&] {
               const Safetensors tensors(bytes.view);
               ReaderConfig& reader = config.reader;
               if (tensors.contains(kMarksTensor))
                 reader.marks =
                     tensors.require(kMarksTensor, {kMarks, config.encoder.embedding}).read();
               const std::size_t hidden = config.encoder.hidden;
               reader.affirmation = read_head(tensors, kAffirmationHead, kActClasses, 3 * hidden);
               reader.continuation = read_head(tensors, kContinuationHead, kActClasses, 3 * hidden);
               reader.skim = read_head(tensors, kSkimHead, kSkimmedLayers,
                                       hidden + config.encoder.attention_width());
             });
}

std::optional<std::uint64_t> expected_base(const ModelFiles& files) {
  std::optional<std::uint64_t> hash;
  read_json_file(files, kReaderSettingsFile,
                 [&](const Json& json) { hash = hash_member(json, "base_checksum"); });
  return hash;
}

std::string write_reader_settings(const ReaderSettings& settings, const NamedFiles& files) {
  Json json = {{"format", kFormatVersion},
               {"no_answer", kNoAnswerNames[settings.no_answer]},
               {"no_answer_margin", settings.calibration.margin},
               {"score_scale", settings.calibration.scale},
               {"max_answer_tokens", settings.max_answer_tokens}};
  if (settings.base) json["base_checksum"] = to_hex(*settings.base);
  for (const std::string_view name : kCheckedFiles) {
    if (const auto file = files.find(name); file != files.end())
      json["checksums"][name] = to_hex(hash_bytes(file->second));
  }
  return json.dump(2) + "\n";
}

}  // namespace askwell
