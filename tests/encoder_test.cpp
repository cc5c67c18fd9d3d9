#include <algorithm>
#include <cmath>
#include <numeric>

#include "askwell/model/embedder.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::encoder_suite {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

/// The transformer as its papers write it, in doubles.
class Reference {
 public:
  explicit Reference(const TinyModel& model) : model_(model) {}

  [[nodiscard]] Matrix run(std::span<const Batch::Row> rows) const {
    Matrix hidden;
    for (const Batch::Row& row : rows) hidden.push_back(embed(row));
    for (std::size_t layer = 0; layer < model_.shape.layers; ++layer) {
      const Matrix context = attend(layer, hidden);
      const auto name = [&](const char* part) { return model_.name(layer, part); };
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const Vector x = norm(name("attention.output.LayerNorm"), hidden[i],
                              linear(name("attention.output.dense"), context[i]));
        Vector expanded = linear(name("intermediate.dense"), x);
        for (double& value : expanded) value = activate(value);
        hidden[i] = norm(name("output.LayerNorm"), x, linear(name("output.dense"), expanded));
      }
    }
    return hidden;
  }

 private:
  [[nodiscard]] const std::vector<float>& values(const std::string& name) const {
    return model_.tensors.at(name).values;
  }
  [[nodiscard]] bool mpnet() const { return model_.shape.architecture == Architecture::mpnet; }
  [[nodiscard]] bool roberta() const { return model_.shape.architecture == Architecture::roberta; }

  [[nodiscard]] double activate(double x) const {
    if (model_.shape.activation == "relu") return std::max(x, 0.0);
    if (model_.shape.activation == "gelu") return x * std::erfc(-x / std::sqrt(2.0)) / 2;
    return x * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x))) / 2;
  }

  [[nodiscard]] Vector linear(const std::string& name, const Vector& x) const {
    Vector y(values(name + ".bias").begin(), values(name + ".bias").end());
    const float* weights = values(name + ".weight").data();
    for (std::size_t i = 0; i < y.size(); ++i)
      y[i] = std::inner_product(x.begin(), x.end(), weights + i * x.size(), y[i]);
    return y;
  }

  [[nodiscard]] Vector norm(const std::string& name, Vector x, const Vector& addend) const {
    const auto count = static_cast<double>(x.size());
    for (std::size_t i = 0; i < addend.size(); ++i) x[i] += addend[i];
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / count;
    const double deviation =
        std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / count - mean * mean);
    const std::vector<float>& gain = values(name + ".weight");
    const std::vector<float>& bias = values(name + ".bias");
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = (x[i] - mean) / deviation * gain[i] + bias[i];
    return x;
  }

  [[nodiscard]] Vector embed(const Batch::Row& row) const {
    Vector x(model_.embedding);
    for (const auto& [table, index] : {std::pair{"word", row.id},
                                       {"position", row.position + (mpnet() || roberta() ? 2 : 0)},
                                       {"token_type", roberta() ? 0 : row.segment}}) {
      const auto found = model_.tensors.find(fmt::format("embeddings.{}_embeddings.weight", table));
      for (std::size_t i = 0; i < x.size() && found != model_.tensors.end(); ++i)
        x[i] += found->second.values[index * x.size() + i];
    }
    x = norm("embeddings.LayerNorm", x, {});
    return x.size() == model_.shape.hidden ? x : linear("embeddings_project", x);
  }

  [[nodiscard]] double distance_bias(std::size_t query, std::size_t key, std::size_t head) const {
    if (!mpnet()) return 0;
    const std::size_t distance = std::max(query, key) - std::min(query, key);
    const std::size_t bucket =
        distance < 8 ? distance
                     : 8 + static_cast<std::size_t>(
                               std::min(2 * std::log2(static_cast<double>(distance) / 8), 7.0));
    return values("encoder.relative_attention_bias.weight")[((key > query ? 16 : 0) + bucket) *
                                                                model_.shape.heads +
                                                            head];
  }

  [[nodiscard]] Matrix attend(std::size_t layer, const Matrix& hidden) const {
    const auto project = [&](const char* part) {
      Matrix result;
      for (const Vector& x : hidden) result.push_back(linear(model_.name(layer, part), x));
      return result;
    };
    const Matrix q = project("attention.self.query");
    const Matrix k = project("attention.self.key");
    const Matrix v = project("attention.self.value");
    const std::size_t width = model_.shape.hidden / model_.shape.heads;
    Matrix context(hidden.size(), Vector(model_.shape.hidden));
    for (std::size_t i = 0; i < hidden.size(); ++i) {
      for (std::size_t first = 0; first < model_.shape.hidden; first += width) {
        double total = 0;
        for (std::size_t j = 0; j < hidden.size(); ++j) {
          const double score =
              std::inner_product(&q[i][first], &q[i][first] + width, &k[j][first], 0.0);
          const double weight =
              std::exp(score / std::sqrt(width) + distance_bias(i, j, first / width));
          total += weight;
          for (std::size_t d = first; d < first + width; ++d) context[i][d] += weight * v[j][d];
        }
        for (std::size_t d = first; d < first + width; ++d) context[i][d] /= total;
      }
    }
    return context;
  }

  const TinyModel& model_;
};

void add_random_sequence(Batch& batch, std::size_t length, unsigned seed) {
  std::mt19937 random(seed);
  for (std::size_t i = 0; i < length; ++i) batch.add(random() % 90, i < length / 3 ? 0 : 1);
  batch.end_sequence();
}

/// The largest error, and the root mean square.
std::pair<double, double> errors(Encoder& encoder, const Batch& batch, const Matrix& expected) {
  encoder.run(batch);
  double largest = 0;
  double squares = 0;
  for (std::size_t row = 0; row < expected.size(); ++row) {
    for (std::size_t i = 0; i < expected[row].size(); ++i) {
      const double error = std::abs(encoder.output(row)[i] - expected[row][i]);
      largest = std::max(largest, error);
      squares += error * error;
    }
  }
  return {largest, std::sqrt(squares / static_cast<double>(expected.size() * expected[0].size()))};
}

TEST_CASE("every architecture, on every kernel, matches the definition") {
  for (const TinyShape& shape : std::vector<TinyShape>{
           {.architecture = Architecture::bert},
           {.architecture = Architecture::distilbert, .hidden = 64, .intermediate = 128},
           {.architecture = Architecture::electra, .activation = "gelu_new"},
           {.architecture = Architecture::mpnet, .hidden = 78, .heads = 3},
           {.architecture = Architecture::roberta},
           {.hidden = 96, .heads = 1, .intermediate = 20, .activation = "relu"}}) {
    const TinyModel model(shape);
    Batch batch;
    add_random_sequence(batch, shape.architecture == Architecture::mpnet ? 135 : 37, 1);
    const Matrix expected = Reference(model).run(batch.rows());
    for (const kernels::Kernel& kernel : kernels::all_kernels()) {
      if (!kernel.supported) continue;
      INFO(fmt::format("{} on {}", kArchitectureNames[shape.architecture], kernel.name));
      Encoder fp32(model.load(Precision::fp32), {2, std::string(kernel.name)});
      Encoder int8(model.load(Precision::int8), {2, std::string(kernel.name)});
      const auto [largest, typical] = errors(fp32, batch, expected);
      CHECK(largest < 1e-4);
      CHECK(typical < 1e-5);
      CHECK(errors(int8, batch, expected).second < 0.04);
    }
  }
}

TEST_CASE("an output is bit for bit the same beside any sequences and on any number of threads") {
  for (const Precision precision : {Precision::int8, Precision::fp32}) {
    const auto model = TinyModel({.architecture = Architecture::electra}).load(precision);
    Batch alone;
    add_random_sequence(alone, 29, 0);
    Encoder single(model, {.threads = 1});
    single.run(alone);
    std::mt19937 random(3);
    for (const std::size_t threads : {1, 2, 3, 7}) {
      Encoder encoder(model, {.threads = threads});
      for (const std::size_t before : {400, 0, 11, 130}) {
        Batch batch;
        add_random_sequence(batch, before, 1);
        add_random_sequence(batch, 29, 0);
        add_random_sequence(batch, random() % 40, 2);
        encoder.run(batch);
        for (std::size_t row = 0; row < 29; ++row)
          REQUIRE(std::ranges::equal(encoder.output(before + row), single.output(row)));
      }
    }
  }
}

/// After each layer, joins each row that is the same token as the row before.
struct JoinRepeats : RowMerger {
  JoinRepeats(const Encoder& merged, const Batch& input) : encoder(merged), batch(input) {}

  void choose(std::size_t layer, std::span<std::uint8_t> joins) override {
    // Half in the first layer, so that the second merges places of unequal sizes.
    for (std::size_t row = 1; row < batch.rows().size(); row += layer == 0 ? 2 : 1) {
      const Places& places = encoder.places();
      if (batch.rows()[row].position != 0 && batch.rows()[row].id == batch.rows()[row - 1].id &&
          places.of(row) != places.of(row - 1)) {
        joins[places.of(row)] = 1;
      }
    }
  }

  const Encoder& encoder;
  const Batch& batch;
};

TEST_CASE("merging rows that are equal changes no output") {
  TinyModel model({.layers = 3});
  std::ranges::fill(model.tensors.at("embeddings.position_embeddings.weight").values, 0.0F);
  std::mt19937 random(5);
  Batch batch;
  for (const std::size_t length : {150, 1, 37}) {
    for (std::size_t i = 0; i < length; ++i) batch.add(random() % 3 == 0 ? 4 + random() % 80 : 9);
    batch.end_sequence();
  }
  Encoder whole(model.load(Precision::fp32));
  Encoder merged(model.load(Precision::fp32));
  JoinRepeats merger(merged, batch);
  whole.run(batch);
  merged.run(batch, nullptr, &merger);
  CHECK(merged.places().size() < 130);
  for (std::size_t row = 0; row < batch.rows().size(); ++row) {
    for (std::size_t i = 0; i < model.shape.hidden; ++i)
      REQUIRE(std::abs(merged.output(row)[i] - whole.output(row)[i]) < 1e-4);
  }
  merged.run(batch);
  CHECK(std::ranges::equal(merged.output(100), whole.output(100)));
}

TEST_CASE("'lost card' embeds the same alone and beside a 400-token text") {
  Embedder embedder(TinyModel().load());
  const std::string long_text = fmt::format("{:?<400}", "");
  const Embeddings both = embedder.embed(std::vector<std::string_view>{long_text, "lost card"});
  CHECK(std::ranges::equal(both[1], embedder.embed("lost card")));
  CHECK_FALSE(std::ranges::equal(both[0], both[1]));
}

TEST_CASE("pooling, the dense layer and normalisation follow the sentence-transformers files") {
  TinyModel model;
  Batch batch;
  for (const char* token : {"[CLS]", "a", "b", "[SEP]"})
    batch.add(*model.load()->tokenizer().find(token));
  const Matrix tokens = Reference(model).run(batch.rows());
  const double mean = (tokens[0][0] + tokens[1][0] + tokens[2][0] + tokens[3][0]) / 4;
  const auto embed = [&](std::string_view text = "a b") {
    return Embedder(model.load(Precision::fp32)).embed(text);
  };
  const auto near = [](double value) { return doctest::Approx(value).epsilon(1e-4); };
  CHECK(embed()[0] == near(mean));

  model.files["modules.json"] = R"([{"type": "x.Pooling", "path": "1_Pooling"}])";
  model.files["1_Pooling/config.json"] =
      R"({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false})";
  CHECK(embed()[0] == near(tokens[0][0]));
  model.files["1_Pooling/config.json"] = R"({"pooling_mode": "max"})";
  CHECK(embed()[0] == near(std::max({tokens[0][0], tokens[1][0], tokens[2][0], tokens[3][0]})));
  model.files["1_Pooling/config.json"] = R"({"pooling_mode": "lasttoken"})";
  check_error(ErrorCode::unsupported, {"1_Pooling/config.json", "lasttoken"}, embed);
  model.files["1_Pooling/config.json"] = R"({"pooling_mode": "mean_sqrt_len_tokens"})";
  CHECK(embed()[0] == near(2 * mean));

  model.files["modules.json"] =
      R"([{"type": "x.Dense", "path": "2_Dense"}, {"type": "x.Normalize", "path": ""}])";
  model.files["2_Dense/config.json"] =
      R"({"out_features": 2, "activation_function": "torch.nn.Tanh"})";
  std::vector<float> weights(80);
  weights[0] = 2;
  model.files["2_Dense/model.safetensors"] =
      to_safetensors({{"linear.weight", {{2, 40}, weights}}, {"linear.bias", {{2}, {0, 1}}}});
  REQUIRE(embed().size() == 2);
  CHECK(embed()[0] == near(std::tanh(2 * mean) / std::hypot(std::tanh(2 * mean), std::tanh(1))));

  const std::vector<float> whole = embed();
  model.files["sentence_bert_config.json"] = R"({"max_seq_length": 4})";
  CHECK(embed("a b c d") == whole);
  CHECK(Embedder(model.load()).embed(std::vector<std::string_view>{"a b", "a b c"}).shortened ==
        std::vector{false, true});
  model.files["config_sentence_transformers.json"] =
      R"({"default_prompt_name": "q", "prompts": {"q": "a "}})";
  CHECK(embed("b") == whole);
}

TEST_CASE("RoBERTa embeds its byte pairs between <s> and </s>") {
  const TinyModel tiny({.architecture = Architecture::roberta}, {" card"});
  const auto model = tiny.load(Precision::fp32);
  Batch batch;
  for (const char* token : {"<s>", "A", "Ġcard", "</s>"})
    batch.add(*model->tokenizer().find(token));
  double sum = 0;
  for (const Vector& token : Reference(tiny).run(batch.rows())) sum += token[0];
  CHECK(Embedder(model).embed("A card")[0] == doctest::Approx(sum / 4).epsilon(1e-4));
}

TEST_CASE("the encoder and the embedder refuse what they cannot run") {
  Embedder embedder(TinyModel({.positions = 16}).load(), {.limits = {.max_passage_bytes = 9}});
  Batch batch;
  add_random_sequence(batch, 17, 0);
  check_error(ErrorCode::invalid_argument, {"17 tokens", "16 positions"},
              [&] { embedder.encoder().run(batch); });
  batch.clear();
  batch.add(5000);
  check_error(ErrorCode::invalid_argument, {"not ended"}, [&] { embedder.encoder().run(batch); });
  batch.end_sequence();
  check_error(ErrorCode::invalid_argument, {"5000"}, [&] { embedder.encoder().run(batch); });
  check_error(ErrorCode::invalid_argument, {"text 2", "empty"},
              [&] { (void)embedder.embed(std::vector<std::string_view>{"a", " "}); });
  check_error(ErrorCode::limit_exceeded, {"max_passage_bytes"},
              [&] { (void)embedder.embed("0123456789"); });
  check_error(ErrorCode::invalid_argument, {"null"}, [] { Encoder(nullptr, {}).run({}); });
  CHECK(embedder.embed("a").size() == 40);
}

}  // namespace
}  // namespace askwell::test::encoder_suite
