#pragma once

#include <cstdint>

#include "model/adapter.hpp"
#include "model/reader_files.hpp"
#include "train/network.hpp"

/// What is trained: where it starts from, and the files that it ends in.
namespace askwell::train {

/// The model that training starts from.
struct StartingModel {
  explicit StartingModel(const ModelFiles& model_files);

  const ModelFiles& files;
  ModelConfig config;
  ModelTensors tensors;
};

/// An adapter for each linear layer. The model's own, if it has one, is carried on.
Parameters adapter_parameters(const StartingModel& model, std::size_t rank, double rate,
                              std::uint64_t seed);
/// Every weight of the encoder, with any adapter merged.
Parameters full_parameters(const StartingModel& model, double rate);

struct ReaderParts {
  bool marks = false;
  bool affirmation = false;
  bool continuation = false;
};

/// Adds the span head, the wanted parts, and those that the model has already. `pace` scales their
/// learning rates.
void add_reader_parameters(const StartingModel& model, ReaderParts wanted, double pace,
                           std::uint64_t seed, Parameters& parameters);

/// On a CPU it runs on the session's kernel and threads.
std::unique_ptr<Network> make_network(const StartingModel& model, const Parameters& parameters,
                                      bool cuda, const SessionOptions& session, Precision frozen,
                                      double dropout);

/// Takes the marks and act heads out of `trained`, as the bytes of askwell.safetensors.
std::string extract_reader_tensors(Arrays& trained);

/// The files that PEFT loads over the base model.
NamedFiles adapter_files(const StartingModel& model, Arrays trained);
/// The files that transformers loads as a question-answering model.
NamedFiles full_model_files(const StartingModel& model, Arrays trained);

}  // namespace askwell::train
