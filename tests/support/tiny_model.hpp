#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/model/model.hpp"

namespace askwell::test {

struct TestTensor {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};
using Tensors = std::map<std::string, TestTensor>;

/// `type` is F32, F16 or BF16.
std::string to_safetensors(const Tensors& tensors, const std::string& type = "F32");

/// Bytes as a byte-level vocabulary writes them.
std::string byte_level_text(std::string_view bytes);
/// RoBERTa's control tokens, and a token for each byte.
std::vector<std::string> byte_level_vocabulary();

/// Sizes that are no multiple of any kernel's unit.
struct TinyShape {
  Architecture architecture = Architecture::bert;
  std::size_t hidden = 40;
  std::size_t heads = 2;
  std::size_t intermediate = 70;
  std::size_t layers = 2;
  std::size_t positions = 512;
  std::string activation = "gelu";
};

/// A model with seeded random weights, named as transformers names them. For RoBERTa, `words` are
/// plain text such as " card", and get the merges that spell them from the left.
struct TinyModel {
  explicit TinyModel(const TinyShape& sizes = {}, const std::vector<std::string>& words = {});

  /// The name of a part of a layer, from BERT's name for it.
  [[nodiscard]] std::string name(std::size_t layer, const std::string& part) const;
  /// Every file, with model.safetensors made from `tensors` unless `files` has one.
  [[nodiscard]] std::map<std::string, std::string> contents() const;
  [[nodiscard]] std::shared_ptr<const Model> load(Precision precision = Precision::int8) const;
  void write(const std::filesystem::path& folder) const;

  TinyShape shape;
  std::size_t embedding;
  std::vector<std::string> vocabulary;
  Tensors tensors;
  std::map<std::string, std::string> files;
};

/// A reader whose logits depend on the token alone, so that a test knows the right answer:
/// "przybyszewo" (by its middle piece), "wojciechowska", "b12", "okafor", "cafe", "9am to 5pm",
/// "$40" and "苏州" are answers, "maybe" is a weak one, and [CLS] and the marker lie between.
TinyModel keyword_model();

/// The same with askwell's files in format 1, and one word to an answer. A word that was quoted is
/// no answer again. "okafor" means yes and "cafe" no, and only an answer invites a follow-up.
TinyModel talking_model();

/// An encoder that puts "trains", "teeth" and "soil" at right angles, and gives other words no
/// weight.
TinyModel topic_model();

}  // namespace askwell::test
