#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace askwell {

struct Tensor {
  std::string name;
  std::string type;
  std::vector<std::size_t> shape;
  std::string_view bytes;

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

  /// What goes before `suffix` in the shortest name that ends with it.
  [[nodiscard]] std::string prefix_of(std::string_view suffix) const;

 private:
  std::map<std::string, Tensor, std::less<>> tensors_;
};

}  // namespace askwell
