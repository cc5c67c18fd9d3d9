#include <askwell/model/hub.hpp>
#include <askwell/model/model_files.hpp>
#include <cstdio>

// Only the adapter knows which model it adapts.
int main() {
  const auto base = askwell::ModelFiles::base_of(askwell::kDefaultReader);
  return base && std::puts(base->c_str()) >= 0 ? 0 : 1;
}
