#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace askwell {

/// What an adapter adds to a matrix: `up` (a row for each output) times `down`.
struct LowRank {
  std::size_t rank;
  std::vector<float> down;
  std::vector<float> up;
};

struct Tensor {
  std::string name;
  std::string type;
  std::vector<std::size_t> shape;
  std::string_view bytes;
  std::shared_ptr<const LowRank> update{};  ///< `read` adds it.

  /// Converts `count` values from `first` on. Refuses a value that is not finite.
  void read(std::size_t first, std::size_t count, float* out) const;
  [[nodiscard]] std::vector<float> read() const;
  [[nodiscard]] std::size_t size() const;
};

/// The tensors of a safetensors file, whose bytes it borrows.
class Safetensors {
 public:
  explicit Safetensors(std::string_view file);

  /// The tensor, checked to be a float one of this shape.
  [[nodiscard]] const Tensor& require(std::string_view name,
                                      const std::vector<std::size_t>& shape) const;
  [[nodiscard]] bool contains(std::string_view name) const {
    return tensors_.find(name) != tensors_.end();
  }

  [[nodiscard]] const auto& all() const { return tensors_; }
  /// Adds a tensor, or replaces the one of its name.
  const Tensor& put(const Tensor& tensor) { return tensors_[tensor.name] = tensor; }

  /// What goes before `suffix` in the shortest name that ends with it.
  [[nodiscard]] std::string prefix_of(std::string_view suffix) const;

 private:
  std::map<std::string, Tensor, std::less<>> tensors_;
};

struct Array {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};
using Arrays = std::map<std::string, Array, std::less<>>;

enum class FloatType { f32, bf16 };

/// The bytes of a safetensors file.
std::string write_safetensors(const Arrays& arrays, FloatType type = FloatType::f32);

}  // namespace askwell
