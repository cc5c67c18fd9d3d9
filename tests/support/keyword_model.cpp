#include <algorithm>
#include <cmath>

#include "askwell/model/batch.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test {

namespace {

void clear_weights(TinyModel& model) {
  for (auto& [name, tensor] : model.tensors)
    std::ranges::fill(tensor.values, name.ends_with("LayerNorm.weight") ? 1.0F : 0.0F);
}

}  // namespace

TinyModel topic_model() {
  constexpr std::size_t kWidth = 8;
  TinyModel model({.hidden = kWidth, .heads = 1, .intermediate = 8, .layers = 1},
                  {"trains", "teeth", "soil"});
  clear_weights(model);
  std::vector<float>& words = model.tensors["embeddings.word_embeddings.weight"].values;
  for (std::size_t topic = 0; topic < 3; ++topic) {
    float* row = &words[words.size() - (topic + 1) * kWidth];
    row[2 * topic] = 1;
    row[2 * topic + 1] = -1;
  }
  return model;
}

TinyModel keyword_model() {
  struct Logits {
    float start;
    float end;
  };
  const std::map<std::string, Logits> words = {
      {"przy", {-9, -9}},   {"##bysz", {8, 8}},  {"##ewo", {-9, -9}}, {"wojciech", {8, -9}},
      {"##owska", {-9, 7}}, {"b12", {7, 7}},     {"okafor", {9, 9}},  {"cafe", {6, 6}},
      {"9am", {6, -9}},     {"5pm", {-9, 6}},    {"40", {-9, 5}},     {"苏", {7, -9}},
      {"州", {-9, 7}},      {"maybe", {1, 1}},   {"cannot", {2, -9}}, {"##answer", {-9, 2}},
      {"soil", {-9, -9}},   {"tyres", {-9, -9}},
  };
  std::vector<std::string> added;
  added.reserve(words.size());
  for (const auto& [word, logits] : words) added.push_back(word);
  std::map<std::string, Logits> known = words;
  known["$"] = {5, -9};
  known["[CLS]"] = {-0.5F, -0.5F};

  // With zero layers' weights, the output is the normalised word vector. Each is built with mean 0
  // and variance 1, so it passes through unchanged and the head reads the logits off it.
  constexpr std::size_t kWidth = 8;
  constexpr float kScale = 10;
  TinyModel model({.hidden = kWidth, .heads = 1, .intermediate = 8, .layers = 1}, added);
  clear_weights(model);
  float* row = model.tensors["embeddings.word_embeddings.weight"].values.data();
  for (const std::string& token : model.vocabulary) {
    const Logits logits = known.contains(token) ? known[token] : Logits{-9, -9};
    const float start = logits.start / kScale;
    const float end = logits.end / kScale;
    const float rest = std::sqrt(kWidth / 2.0F - start * start - end * end);
    std::ranges::copy(std::vector{start, -start, end, -end, rest, -rest}, row);
    row += kWidth;
  }
  model.tensors["qa_outputs.weight"].values[0] = kScale;
  model.tensors["qa_outputs.weight"].values[kWidth + 2] = kScale;
  return model;
}

TinyModel talking_model() {
  constexpr std::size_t kWidth = 8;
  // Marks 1 to 3 swamp a word's vector with one whose two logits are low.
  std::vector<float> marks(kMarks * kWidth);
  for (std::size_t mark = 1; mark <= 3; ++mark)
    std::ranges::copy(std::vector<float>{-99, 99, -99, 99}, &marks[mark * kWidth]);
  // Both heads read the start logit of the answer's first token, which is scaled by a tenth.
  const auto head = [](float first, float second) {
    TestTensor weight{{3, 3 * kWidth}, std::vector<float>(9 * kWidth)};
    weight.values[kWidth] = first;
    weight.values[4 * kWidth] = second;
    return weight;
  };
  TinyModel model = keyword_model();
  model.files["askwell.safetensors"] = to_safetensors({{"marks", {{kMarks, kWidth}, marks}},
                                                       {"affirmation.weight", head(200, 100)},
                                                       {"affirmation.bias", {{3}, {-100, -20, 0}}},
                                                       {"continuation.weight", head(100, 0)},
                                                       {"continuation.bias", {{3}, {-20, -9, 0}}}});
  model.files["askwell.json"] = R"({"format": 1, "no_answer": "null", "no_answer_margin": 4.5,
      "score_scale": 2, "max_answer_tokens": 1, "checksums": {}})";
  return model;
}

}  // namespace askwell::test
