#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "askwell/model/model.hpp"

namespace askwell {

/// Supplies an encoder, given the name that a file was saved with or that is the default.
using EncoderSource = std::function<std::shared_ptr<const Model>(const std::string& name)>;

/// The default source: a folder, or a name in the Hub's cache, as int8.
inline std::shared_ptr<const Model> load_encoder(const std::string& name) {
  return Model::load(name);
}

/// A source that gives this encoder, whatever name is asked for.
inline EncoderSource use_encoder(std::shared_ptr<const Model> encoder) {
  return [encoder = std::move(encoder)](const std::string&) { return encoder; };
}

/// The encoder that a saved file belongs to. Any other is refused.
inline std::shared_ptr<const Model> require_encoder(const EncoderSource& source,
                                                    const std::string& name,
                                                    std::uint64_t identity) {
  std::shared_ptr<const Model> model =
      with_place([] { return "its encoder"; }, [&] { return source(name); });
  if (!model || model->identity() != identity) {
    fail(ErrorCode::invalid_argument,
         "it was made with {}, and {} is not that encoder or has changed since", name,
         model ? model->name() : "null");
  }
  return model;
}

}  // namespace askwell
