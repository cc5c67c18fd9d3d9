#include "askwell/text/terms.hpp"

#include <libstemmer.h>

#include <new>

#include "askwell/support/hash.hpp"

namespace askwell {

TermFinder::TermFinder() : stemmer_(sb_stemmer_new("english", "UTF_8")) {
  if (!stemmer_) throw std::bad_alloc();
}

void TermFinder::Release::operator()(sb_stemmer* stemmer) const { sb_stemmer_delete(stemmer); }

TermId TermFinder::term_of(std::string_view word) {
  constexpr std::size_t kRecent = 1 << 15;
  recent_.resize(kRecent);
  const std::uint64_t spelling = hash_bytes(word);
  auto& [known, term] = recent_[spelling % kRecent];
  if (known == spelling) return term;
  folded_ = ascii_lower(word);
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(folded_.data()),
                      static_cast<int>(folded_.size()));
  if (stem == nullptr) throw std::bad_alloc();
  known = spelling;
  term = hash_bytes({reinterpret_cast<const char*>(stem),
                     static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()))});
  return term;
}

}  // namespace askwell
