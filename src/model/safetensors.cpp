#include "model/safetensors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "support/json.hpp"

namespace askwell {
namespace {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

/// 0 for a type that weights cannot have.
std::size_t float_bytes(std::string_view type) {
  if (type == "F32") return 4;
  return type == "F16" || type == "BF16" ? 2 : 0;
}

float from_f16(std::uint32_t half) {
  const std::uint32_t magnitude = half & 0x7FFF;
  // Moving the bits into place and scaling by the difference in bias also handles subnormals.
  const float value =
      magnitude >= 0x7C00 ? INFINITY : std::bit_cast<float>(magnitude << 13) * 0x1p112F;
  return (half & 0x8000) != 0 ? -value : value;
}

std::vector<std::size_t> whole_numbers(const Json& entry, std::string_view key) {
  std::vector<std::size_t> numbers;
  for (const Json& number : array_member(entry, key)) {
    if (!number.is_number_unsigned())
      fail(ErrorCode::bad_file, "\"{}\" must hold whole numbers", key);
    numbers.push_back(number.get<std::size_t>());
  }
  return numbers;
}

Tensor read_entry(const std::string& name, const Json& entry, std::string_view data) {
  Tensor tensor{name, member<std::string>(entry, "dtype"), whole_numbers(entry, "shape"), {}};
  const std::vector<std::size_t> range = whole_numbers(entry, "data_offsets");
  if (range.size() != 2 || range[0] > range[1])
    fail(ErrorCode::bad_file, "\"data_offsets\" is not a range");
  if (range[1] > data.size()) {
    fail(ErrorCode::bad_file, "the file is truncated: it needs {} bytes of data and has {}",
         range[1], data.size());
  }
  tensor.bytes = data.substr(range[0], range[1] - range[0]);
  auto needed = static_cast<double>(float_bytes(tensor.type));  // A double cannot wrap around.
  for (const std::size_t extent : tensor.shape) needed *= static_cast<double>(extent);
  if (float_bytes(tensor.type) != 0 && needed != static_cast<double>(tensor.bytes.size())) {
    fail(ErrorCode::bad_file, "{} bytes do not hold the shape {}", tensor.bytes.size(),
         tensor.shape);
  }
  return tensor;
}

/// Adds values [first, first + count) of the product to `out`.
void add_product(const LowRank& update, std::size_t first, std::size_t count, float* out) {
  const std::size_t width = update.down.size() / update.rank;
  for (const std::size_t end = first + count; first < end;) {
    const std::size_t column = first % width;
    const std::size_t run = std::min(width - column, end - first);
    for (std::size_t k = 0; k < update.rank; ++k) {
      const float factor = update.up[first / width * update.rank + k];
      const float* down = &update.down[k * width + column];
      for (std::size_t i = 0; i < run; ++i) out[i] += factor * down[i];
    }
    first += run;
    out += run;
  }
}

void append_bf16(const std::vector<float>& values, std::string& file) {
  for (const float value : values) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t rounded = bits + 0x7FFF + (bits >> 16 & 1);
    file += static_cast<char>(rounded >> 16);
    file += static_cast<char>(rounded >> 24);
  }
}

}  // namespace

std::size_t Tensor::size() const {
  return bytes.size() / std::max<std::size_t>(float_bytes(type), 1);
}

void Tensor::read(std::size_t first, std::size_t count, float* out) const {
  if (type == "F32") {
    std::memcpy(out, bytes.data() + 4 * first, 4 * count);
  } else {
    const bool brain = type == "BF16";
    for (std::size_t i = 0; i < count; ++i) {
      std::uint16_t half = 0;
      std::memcpy(&half, bytes.data() + 2 * (first + i), 2);
      out[i] = brain ? std::bit_cast<float>(std::uint32_t{half} << 16) : from_f16(half);
    }
  }
  if (update) add_product(*update, first, count, out);
  // Bounded, so that sums of squares stay finite while packing.
  constexpr float kLargest = 1e9F;
  int wild = 0;
  for (std::size_t i = 0; i < count; ++i) wild |= std::abs(out[i]) < kLargest ? 0 : 1;
  if (wild != 0)
    fail(ErrorCode::bad_file, "tensor {}: it holds a value that is huge or not a number", name);
}

std::vector<float> Tensor::read() const {
  std::vector<float> values(size());
  if (!values.empty()) read(0, values.size(), values.data());
  return values;
}

Safetensors::Safetensors(std::string_view file) {
  constexpr std::uint64_t kMaxHeader = 100'000'000;  // The format's own limit.
  if (file.starts_with("version https://git-lfs"))
    fail(ErrorCode::bad_file, "it is a Git LFS pointer, not the weights");
  std::uint64_t header = 0;
  if (file.size() >= sizeof header) std::memcpy(&header, file.data(), sizeof header);
  if (header == 0 || header > kMaxHeader || header > file.size() - sizeof header) {
    fail(ErrorCode::bad_file,
         "the file is truncated or not safetensors: its header does not fit in {} bytes",
         file.size());
  }
  const Json entries = parse_json(file.substr(sizeof header, header));
  if (!entries.is_object()) fail(ErrorCode::bad_file, "its header is not a JSON object");
  const std::string_view data = file.substr(sizeof header + header);
  std::size_t claimed = 0;
  for (const auto& item : entries.items()) {
    const std::string& name = item.key();
    if (name == "__metadata__") continue;
    Tensor tensor = with_place([&] { return "tensor " + name; },
                               [&] { return read_entry(name, item.value(), data); });
    claimed += tensor.bytes.size();
    if (claimed > data.size()) fail(ErrorCode::bad_file, "tensor {}: it overlaps another", name);
    tensors_.emplace(name, std::move(tensor));
  }
}

const Tensor& Safetensors::require(std::string_view name,
                                   const std::vector<std::size_t>& shape) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) fail(ErrorCode::bad_file, "tensor {}: it is missing", name);
  const Tensor& tensor = found->second;
  if (float_bytes(tensor.type) == 0) {
    fail(ErrorCode::unsupported, "tensor {}: the type {} is not supported, only F32, F16 and BF16",
         name, tensor.type);
  }
  if (tensor.shape != shape) {
    fail(ErrorCode::bad_file, "tensor {}: its shape is {}, but config.json implies {}", name,
         tensor.shape, shape);
  }
  return tensor;
}

std::string Safetensors::prefix_of(std::string_view suffix) const {
  const std::string* shortest = nullptr;
  for (const auto& [name, tensor] : tensors_) {
    if (name.ends_with(suffix) && (shortest == nullptr || name.size() < shortest->size()))
      shortest = &name;
  }
  return shortest == nullptr ? "" : shortest->substr(0, shortest->size() - suffix.size());
}

std::string write_safetensors(const Arrays& arrays, FloatType type) {
  const std::string name = type == FloatType::f32 ? "F32" : "BF16";
  Json entries = {{"__metadata__", {{"format", "pt"}}}};
  std::size_t size = 0;
  for (const auto& [key, array] : arrays) {
    const std::size_t start = std::exchange(size, size + array.values.size() * float_bytes(name));
    entries[key] = {{"dtype", name}, {"shape", array.shape}, {"data_offsets", {start, size}}};
  }
  std::string header = entries.dump();
  header.append((8 - header.size() % 8) % 8, ' ');  // Aligns the data.
  const std::uint64_t header_size = header.size();
  std::string file(reinterpret_cast<const char*>(&header_size), sizeof header_size);
  file.reserve(file.size() + header.size() + size);
  file += header;
  for (const auto& [key, array] : arrays) {
    if (type == FloatType::bf16) {
      append_bf16(array.values, file);
    } else {
      file.append(reinterpret_cast<const char*>(array.values.data()), 4 * array.values.size());
    }
  }
  return file;
}

}  // namespace askwell
