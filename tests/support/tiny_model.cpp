#include "support/tiny_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <random>

#include "support/json.hpp"

namespace askwell::test {
namespace {

std::uint16_t to_f16(float value) {
  const auto magnitude = std::bit_cast<std::uint32_t>(std::abs(value) * 0x1p-112F) >> 13;
  return static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) | magnitude);
}

template <class T>
void append(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

class Filler {
 public:
  explicit Filler(Tensors& tensors) : tensors_(tensors) {}

  void add(const std::string& name, const std::vector<std::size_t>& shape, float deviation,
           float mean = 0) {
    std::normal_distribution<float> normal(mean, deviation);
    std::vector<float> values(shape.front() * (shape.size() > 1 ? shape.back() : 1));
    for (float& value : values) value = normal(random_);
    tensors_[name] = {shape, values};
  }
  void linear(const std::string& name, std::size_t inputs, std::size_t outputs) {
    add(name + ".weight", {outputs, inputs}, 1 / std::sqrt(static_cast<float>(inputs)));
    add(name + ".bias", {outputs}, 0.1F);
  }
  void norm(const std::string& name, std::size_t width) {
    add(name + ".weight", {width}, 0.2F, 1);
    add(name + ".bias", {width}, 0.1F);
  }

 private:
  Tensors& tensors_;
  std::mt19937 random_{7};
};

void add_word_pieces(TinyModel& model, const std::vector<std::string>& words) {
  std::vector<std::string>& vocabulary = model.vocabulary;
  vocabulary = {"[PAD]", "[UNK]", "[CLS]", "[SEP]"};
  for (const char c : std::string("abcdefghijklmnopqrstuvwxyz0123456789.,?:()[]$")) {
    vocabulary.emplace_back(1, c);
    vocabulary.push_back(std::string("##") + c);
  }
  vocabulary.insert(vocabulary.end(), words.begin(), words.end());
  for (const std::string& token : vocabulary) model.files["vocab.txt"] += token + "\n";
}

void add_byte_pairs(TinyModel& model, const std::vector<std::string>& words) {
  std::vector<std::string>& vocabulary = model.vocabulary;
  vocabulary = byte_level_vocabulary();
  std::string& merges = model.files["merges.txt"] = "#version: 0.2\n";
  for (const std::string_view word : words) {
    for (std::size_t at = 1; at < word.size(); ++at) {
      const std::string left = byte_level_text(word.substr(0, at));
      const std::string right = byte_level_text(word.substr(at, 1));
      if (std::count(vocabulary.begin(), vocabulary.end(), left + right) != 0) continue;
      vocabulary.push_back(left + right);
      merges += fmt::format("{} {}\n", left, right);
    }
  }
  Json ids;
  for (std::size_t id = 0; id < vocabulary.size(); ++id) ids[vocabulary[id]] = id;
  model.files["vocab.json"] = ids.dump();
}

}  // namespace

std::string byte_level_text(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    append_character(text, byte <= 0x20                   ? 0x100 + byte
                           : byte >= 0x7F && byte <= 0xA0 ? 0x121 + (byte - 0x7F)
                           : byte == 0xAD                 ? 0x143
                                                          : byte);
  }
  return text;
}

std::vector<std::string> byte_level_vocabulary() {
  std::vector<std::string> tokens = {"<s>", "<pad>", "</s>", "<unk>"};
  for (int byte = 0; byte < 256; ++byte)
    tokens.push_back(byte_level_text(std::string(1, static_cast<char>(byte))));
  return tokens;
}

std::string to_safetensors(const Tensors& tensors, const std::string& type) {
  Json header = {{"__metadata__", {{"format", "pt"}}}};
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t begin = data.size();
    for (const float value : tensor.values) {
      if (type == "F16") {
        append(data, to_f16(value));
      } else if (type == "BF16") {
        append(data, static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(value) >> 16));
      } else {
        append(data, value);
      }
    }
    header[name] = {
        {"dtype", type}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
  }
  const std::string text = header.dump();
  std::string file;
  append(file, std::uint64_t{text.size()});
  return file + text + data;
}

TinyModel::TinyModel(const TinyShape& sizes, const std::vector<std::string>& words)
    : shape(sizes), embedding(sizes.architecture == Architecture::electra ? 24 : sizes.hidden) {
  const bool roberta = shape.architecture == Architecture::roberta;
  roberta ? add_byte_pairs(*this, words) : add_word_pieces(*this, words);

  const bool distilled = shape.architecture == Architecture::distilbert;
  const bool mpnet = shape.architecture == Architecture::mpnet;
  const std::size_t hidden = shape.hidden;
  const std::size_t segments = roberta ? 1 : 2;
  files["config.json"] = Json{
      {"model_type", kArchitectureNames[shape.architecture]},
      {"vocab_size", vocabulary.size()},
      {"type_vocab_size", segments},
      {"embedding_size", embedding},
      {"max_position_embeddings", shape.positions},
      {distilled ? "dim" : "hidden_size", hidden},
      {distilled ? "hidden_dim" : "intermediate_size", shape.intermediate},
      {distilled ? "n_layers" : "num_hidden_layers", shape.layers},
      {distilled ? "n_heads" : "num_attention_heads", shape.heads},
      {distilled ? "activation" : "hidden_act",
       shape.activation}}.dump();

  Filler fill(tensors);
  fill.add("embeddings.word_embeddings.weight", {vocabulary.size(), embedding}, 1);
  fill.add("embeddings.position_embeddings.weight", {shape.positions, embedding}, 0.5F);
  if (!distilled && !mpnet)
    fill.add("embeddings.token_type_embeddings.weight", {segments, embedding}, 0.5F);
  if (mpnet) fill.add("encoder.relative_attention_bias.weight", {32, shape.heads}, 1);
  fill.norm("embeddings.LayerNorm", embedding);
  if (embedding != hidden) fill.linear("embeddings_project", embedding, hidden);
  for (std::size_t layer = 0; layer < shape.layers; ++layer) {
    for (const char* part : {"attention.self.query", "attention.self.key", "attention.self.value",
                             "attention.output.dense"}) {
      fill.linear(name(layer, part), hidden, hidden);
    }
    fill.norm(name(layer, "attention.output.LayerNorm"), hidden);
    fill.linear(name(layer, "intermediate.dense"), hidden, shape.intermediate);
    fill.linear(name(layer, "output.dense"), shape.intermediate, hidden);
    fill.norm(name(layer, "output.LayerNorm"), hidden);
  }
  fill.linear("qa_outputs", hidden, 2);
}

std::string TinyModel::name(std::size_t layer, const std::string& part) const {
  static const std::map<std::string, std::pair<std::string, std::string>> others = {
      {"attention.self.query", {"attention.q_lin", "attention.attn.q"}},
      {"attention.self.key", {"attention.k_lin", "attention.attn.k"}},
      {"attention.self.value", {"attention.v_lin", "attention.attn.v"}},
      {"attention.output.dense", {"attention.out_lin", "attention.attn.o"}},
      {"attention.output.LayerNorm", {"sa_layer_norm", "attention.LayerNorm"}},
      {"intermediate.dense", {"ffn.lin1", "intermediate.dense"}},
      {"output.dense", {"ffn.lin2", "output.dense"}},
      {"output.LayerNorm", {"output_layer_norm", "output.LayerNorm"}},
  };
  if (shape.architecture == Architecture::distilbert)
    return fmt::format("transformer.layer.{}.{}", layer, others.at(part).first);
  return fmt::format("encoder.layer.{}.{}", layer,
                     shape.architecture == Architecture::mpnet ? others.at(part).second : part);
}

std::map<std::string, std::string> TinyModel::contents() const {
  std::map<std::string, std::string> all = files;
  if (!all.contains("model.safetensors")) all["model.safetensors"] = to_safetensors(tensors);
  return all;
}

std::shared_ptr<const Model> TinyModel::load(Precision precision) const {
  const auto all = contents();
  ModelFiles buffers;
  for (const auto& [file, bytes] : all) buffers.add(file, bytes);
  return Model::load(buffers, {.precision = precision});
}

void TinyModel::write(const std::filesystem::path& folder) const {
  for (const auto& [file, bytes] : contents()) {
    std::filesystem::create_directories((folder / file).parent_path());
    std::ofstream(folder / file, std::ios::binary) << bytes;
  }
}

}  // namespace askwell::test
