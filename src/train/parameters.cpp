#include "train/parameters.hpp"

#include <array>
#include <cmath>
#include <set>

#include "askwell/model/hub.hpp"
#include "askwell/support/random.hpp"
#include "model/loading.hpp"

namespace askwell::train {
namespace {

constexpr std::size_t kDefaultRank = 32;
/// Marks start at zero and must grow to the size of an embedding. A head has few, large inputs.
constexpr double kMarksRate = 1e-3;
constexpr double kHeadRate = 1.5e-4;

std::vector<Affine> linear_layers(const Checkpoint& checkpoint) {
  std::vector<Affine> layers;
  for (const CheckpointLayer& layer : checkpoint.layers) {
    layers.insert(layers.end(), {layer.query, layer.key, layer.value, layer.attention_output,
                                 layer.expand, layer.contract});
  }
  return layers;
}

Array zeros(std::size_t rows, std::size_t columns) {
  return {{rows, columns}, std::vector<float>(rows * columns)};
}

Array uniform(std::size_t rows, std::size_t columns, Random& random) {
  Array array = zeros(rows, columns);
  const double bound = 1 / std::sqrt(columns);
  for (float& value : array.values) value = static_cast<float>((2 * random.unit() - 1) * bound);
  return array;
}

Array copy_of(const Tensor& tensor) { return {tensor.shape, tensor.read()}; }

void add(Parameters& parameters, const std::string& name, Array array, double rate) {
  parameters.values[name] = std::move(array);
  parameters.rates[name] = rate;
}

void add_head(Parameters& parameters, std::string_view name, DenseLayer head, double rate) {
  const std::size_t outputs = head.bias.size();
  const std::size_t inputs = head.weights.size() / outputs;
  add(parameters, fmt::format("{}.weight", name), {{outputs, inputs}, std::move(head.weights)},
      rate);
  add(parameters, fmt::format("{}.bias", name), {{outputs}, std::move(head.bias)}, rate);
}

/// In a model with a head, transformers puts the architecture before the encoder's names.
std::string name_under_head(const StartingModel& model, const std::string& name) {
  const bool bare = model.tensors.checkpoint().words->name.starts_with("embeddings.");
  if (!bare || name.starts_with(kSpanHead)) return name;
  return fmt::format("{}.{}", kArchitectureNames[model.config.encoder.architecture], name);
}

}  // namespace

StartingModel::StartingModel(const ModelFiles& model_files)
    : files(model_files), config(read_config(files)), tensors(files, config.encoder) {}

Parameters adapter_parameters(const StartingModel& model, std::size_t rank, double rate,
                              std::uint64_t seed) {
  const std::vector<Affine> layers = linear_layers(model.tensors.checkpoint());
  std::size_t own_rank = 0;
  for (const Affine& layer : layers) {
    if (layer.weight->update) own_rank = layer.weight->update->rank;
  }
  if (rank == 0) rank = own_rank != 0 ? own_rank : kDefaultRank;
  if (rank < own_rank) {
    fail(ErrorCode::invalid_argument, "a rank of {} cannot carry on {}, whose rank is {}", rank,
         model.files.name(), own_rank);
  }
  Parameters parameters;
  Random random(seed, 0);
  for (const Affine& layer : layers) {
    const Tensor& weight = *layer.weight;
    Array down = uniform(rank, weight.shape[1], random);
    Array up = zeros(weight.shape[0], rank);
    if (const LowRank* own = weight.update.get()) {
      std::ranges::copy(own->down, down.values.begin());
      for (std::size_t row = 0; row < weight.shape[0]; ++row)
        std::copy_n(&own->up[row * own_rank], own_rank, &up.values[row * rank]);
    }
    add(parameters, weight.name + std::string(kDownSuffix), std::move(down), rate);
    add(parameters, weight.name + std::string(kUpSuffix), std::move(up), rate);
  }
  return parameters;
}

Parameters full_parameters(const StartingModel& model, double rate) {
  const Checkpoint& checkpoint = model.tensors.checkpoint();
  std::vector<Affine> pairs = linear_layers(checkpoint);
  pairs.push_back(checkpoint.embedding_norm);
  if (checkpoint.embedding_projection) pairs.push_back(*checkpoint.embedding_projection);
  for (const CheckpointLayer& layer : checkpoint.layers)
    pairs.insert(pairs.end(), {layer.attention_norm, layer.output_norm});
  std::vector<const Tensor*> tensors{checkpoint.words, checkpoint.positions};
  if (checkpoint.segments != nullptr) tensors.push_back(checkpoint.segments);
  for (const Affine& pair : pairs) tensors.insert(tensors.end(), {pair.weight, pair.bias});
  Parameters parameters;
  for (const Tensor* tensor : tensors) add(parameters, tensor->name, copy_of(*tensor), rate);
  return parameters;
}

void add_reader_parameters(const StartingModel& model, ReaderParts wanted, double pace,
                           std::uint64_t seed, Parameters& parameters) {
  const EncoderConfig& encoder = model.config.encoder;
  const ReaderConfig& reader = model.config.reader;
  const std::optional<Affine>& span_head = model.tensors.checkpoint().span_head;
  Random random(seed, 1);
  add_head(parameters, kSpanHead,
           span_head ? DenseLayer{span_head->weight->read(), span_head->bias->read()}
                     : DenseLayer{uniform(2, encoder.hidden, random).values, {0, 0}},
           kHeadRate * pace);
  const DenseLayer untrained{std::vector<float>(kActClasses * 3 * encoder.hidden),
                             std::vector<float>(kActClasses)};
  if (wanted.affirmation || reader.affirmation)
    add_head(parameters, kAffirmationHead, reader.affirmation.value_or(untrained),
             kHeadRate * pace);
  if (wanted.continuation || reader.continuation)
    add_head(parameters, kContinuationHead, reader.continuation.value_or(untrained),
             kHeadRate * pace);
  if (wanted.marks || !reader.marks.empty()) {
    Array marks = zeros(kMarks, encoder.embedding);
    std::ranges::copy(reader.marks, marks.values.begin());
    add(parameters, std::string(kMarksTensor), std::move(marks), kMarksRate * pace);
  }
}

std::unique_ptr<Network> make_network(const StartingModel& model, const Parameters& parameters,
                                      bool cuda, const SessionOptions& session, Precision frozen,
                                      double dropout) {
  return torch_module().make_network({model.config.encoder, model.tensors.checkpoint(), parameters,
                                      cuda,
                                      cuda ? nullptr : &kernels::choose_kernel(session.kernel),
                                      frozen, ThreadPool(session.threads).size(), dropout});
}

std::string extract_reader_tensors(Arrays& trained) {
  Arrays own;
  for (auto next = trained.begin(); next != trained.end();) {
    const auto item = next++;
    const std::string_view part = std::string_view(item->first).substr(0, item->first.find('.'));
    if (part == kMarksTensor || part == kAffirmationHead || part == kContinuationHead)
      own.insert(trained.extract(item));
  }
  return write_safetensors(own);
}

NamedFiles adapter_files(const StartingModel& model, Arrays trained) {
  const bool reads = trained.contains(fmt::format("{}.weight", kSpanHead));
  const auto peft_name = [&](const std::string& name) {
    return std::string(kAdapterPrefix) + (reads ? name_under_head(model, name) : name);
  };
  Arrays saved;
  std::set<std::string> modules;
  std::size_t rank = 0;
  for (const Affine& linear : linear_layers(model.tensors.checkpoint())) {
    const std::string& weight = linear.weight->name;
    const std::string layer = weight.substr(0, weight.rfind('.'));
    Array down = std::move(trained.extract(weight + std::string(kDownSuffix)).mapped());
    rank = down.shape[0];
    saved[peft_name(layer).append(kAdapterDown)] = std::move(down);
    saved[peft_name(layer).append(kAdapterUp)] =
        std::move(trained.extract(weight + std::string(kUpSuffix)).mapped());
    modules.insert(layer.substr(layer.find('.', layer.find("layer.") + 6) + 1));
  }
  for (const Tensor* tensor : model.tensors.changed()) {
    const bool adapted = saved.contains(
        peft_name(tensor->name.substr(0, tensor->name.rfind('.'))).append(kAdapterDown));
    if (!tensor->update || !adapted) trained.try_emplace(tensor->name, copy_of(*tensor));
  }
  for (auto& [name, array] : trained) saved[peft_name(name)] = std::move(array);

  const std::string& base = model.files.base_name();
  const std::optional<HubModel> hub = HubModel::parse(base);
  Json config = {{"peft_type", "LORA"},
                 {"task_type", reads ? "QUESTION_ANS" : "FEATURE_EXTRACTION"},
                 {"base_model_name_or_path", hub ? hub->name : base},
                 {"r", rank},
                 {"lora_alpha", rank},
                 {"target_modules", modules},
                 {"inference_mode", true}};
  if (hub) config["revision"] = hub->revision;
  if (reads) config["modules_to_save"] = {kSpanHead};
  return {{std::string(kAdapterConfigFile), config.dump(2) + "\n"},
          {std::string(kAdapterWeightsFile), write_safetensors(saved, FloatType::bf16)}};
}

NamedFiles full_model_files(const StartingModel& model, Arrays trained) {
  constexpr std::array kClasses = {"Bert", "DistilBert", "Electra", "MPNet", "Roberta"};
  static_assert(kClasses.size() == kArchitectureNames.names.size());
  if (const Tensor* bias = model.tensors.checkpoint().distance_bias)
    trained[bias->name] = copy_of(*bias);
  Arrays saved;
  for (auto& [name, array] : trained) saved[name_under_head(model, name)] = std::move(array);
  NamedFiles files;
  files.emplace(kWeightsFile, write_safetensors(saved));
  for (const std::string_view name : kTokenizerFiles) {
    if (const std::optional<SharedBytes> file = model.files.find(name))
      files.emplace(name, file->view);
  }
  Json config = parse_json(model.files.require(kConfigFile).view);
  config["architectures"] = {
      fmt::format("{}ForQuestionAnswering",
                  kClasses[static_cast<std::size_t>(model.config.encoder.architecture)])};
  for (const std::string_view stale :
       {"torch_dtype", "dtype", "_name_or_path", "askwell", "id2label", "label2id", "num_labels"}) {
    config.erase(stale);
  }
  files.emplace(kConfigFile, config.dump(2) + "\n");
  return files;
}

}  // namespace askwell::train
