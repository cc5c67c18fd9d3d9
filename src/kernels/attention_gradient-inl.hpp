// Part of float_ops.cpp: the gradient of attention, for training. It finds the weights again, a
// few query rows at a time, so that they are never stored.

inline void transpose(const float* from, std::size_t from_stride, std::size_t rows,
                      std::size_t columns, float* to, std::size_t to_stride) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < columns; ++i) to[i * to_stride + row] = from[row * from_stride + i];
  }
}

inline void attend_backward(const AttentionHead& head, const AttentionGradients& gradients,
                            float* scratch) {
  const std::size_t width = head.width;
  const std::size_t columns = round_up(head.tokens, kPanel);
  const auto take = [&](std::size_t count) { return std::exchange(scratch, scratch + count); };
  const std::size_t matrix = padded(head.tokens) * width;
  float* key_strips = take(matrix);
  float* value_strips = take(matrix);
  float* keys = take(matrix);
  float* key_sums = take(matrix);  // These two gather the gradients, transposed.
  float* value_sums = take(matrix);
  float* weights = take(kGradientRows * padded(head.tokens));
  float* slopes = take(kGradientRows * padded(head.tokens));
  float* transposed = take(kGradientRows * width);

  AttentionHead swapped = head;
  std::swap(swapped.keys, swapped.values);
  pack_head(head, key_strips, keys);
  pack_head(swapped, value_strips, keys);

  for (std::size_t first = 0; first < head.tokens; first += kGradientRows) {
    const std::size_t rows = std::min(kGradientRows, head.tokens - first);
    const float* queries = head.queries + first * head.input_stride;
    const float* incoming = gradients.output + first * head.output_stride;
    multiply_by_strips(queries, head.input_stride, rows, key_strips, width, columns, weights);
    multiply_by_strips(incoming, head.output_stride, rows, value_strips, width, columns, slopes);
    for (std::size_t row = 0; row < rows; ++row) {
      float* weight = weights + row * columns;
      float* slope = slopes + row * columns;
      const float* bias = score_bias(head, first + row);
      const Vector share = splat(1 / exponentiate(weight, head.tokens, head.scale, bias));
      const Vector mean = splat(dot(incoming + row * head.output_stride,
                                    head.output + (first + row) * head.output_stride, width));
      for (std::size_t i = 0; i < head.tokens; i += kLanes) {
        const Vector chance = hn::Mul(load(weight + i), share);
        store(chance, weight + i);
        store(hn::Mul(hn::Mul(chance, splat(head.scale)), hn::Sub(load(slope + i), mean)),
              slope + i);
      }
    }
    multiply({rows, width, head.tokens, slopes, columns, keys, width,
              gradients.queries + first * head.input_stride, head.input_stride});
    transpose(queries, head.input_stride, rows, width, transposed, rows);
    multiply(
        {width, columns, rows, transposed, rows, slopes, columns, key_sums, columns, first != 0});
    transpose(incoming, head.output_stride, rows, width, transposed, rows);
    multiply({width, columns, rows, transposed, rows, weights, columns, value_sums, columns,
              first != 0});
  }
  for (std::size_t token = 0; token < head.tokens; token += kPanel) {
    const std::size_t count = std::min(kPanel, head.tokens - token);
    const std::size_t at = token * head.input_stride;
    transpose(key_sums + token, columns, width, count, gradients.keys + at, head.input_stride);
    transpose(value_sums + token, columns, width, count, gradients.values + at, head.input_stride);
  }
}
