#include "questions/search/fingerprints.h"

#include <algorithm>
#include <bit>

namespace cyk::questions {
namespace {

__extension__ using Wide = unsigned __int128;

constexpr int kPrimeBits = 60;
// That many products of two residues fit into a Wide, beside a residue.
constexpr std::size_t kProductsPerSum = 255;

std::uint64_t multiply_modulo(std::uint64_t left, std::uint64_t right, std::uint64_t modulus) {
  return static_cast<std::uint64_t>(Wide{left} * right % modulus);
}

// Miller and Rabin's test, which with these bases is exact for odd numbers of 60 bits.
bool is_prime(std::uint64_t number) {
  const int twos = std::countr_zero(number - 1);
  for (std::uint64_t base : {2, 3, 5, 7, 11, 13, 17, 19, 23}) {
    std::uint64_t power = 1;
    for (std::uint64_t exponent = (number - 1) >> twos; exponent != 0; exponent /= 2) {
      if (exponent % 2 == 1) power = multiply_modulo(power, base, number);
      base = multiply_modulo(base, base, number);
    }
    if (power == 1) continue;
    for (int i = 1; i < twos && power != number - 1; ++i) power = multiply_modulo(power, power, number);
    if (power != number - 1) return false;
  }
  return true;
}

// The seed depends on the rules, so that no grammar can be written to suit the points.
std::uint64_t hash_rules(const SolidForm& form, std::uint64_t hash) {
  const Grammar& grammar = form.language().grammar();
  for (const RuleId id : grammar.rules()) {
    const Rule rule = grammar.rule(id);
    hash = hash_mix(hash, std::uint64_t{rule.head.value} << 32 | rule.body.size());
    for (const SymbolId symbol : rule.body) hash = hash_mix(hash, symbol.value);
  }
  return hash;
}

}  // namespace

Evaluation::Evaluation(const SolidForm& form, Residues primes, Effort& effort)
    : form_(form),
      primes_(primes),
      effort_(effort),
      memory_(effort.budget(), 0, "checking every sentence"),
      is_left_child_(form.parts().size()),
      rows_(form.parts().size()),
      column_(form.parts().size()) {
  for (const Part part : form.parts()) {
    for (const SolidForm::Pair pair : form.pairs(part)) is_left_child_[pair.left] = true;
  }
}

// A cell is written whenever its part has its length, so every other cell stays 0.
void Evaluation::append(const Point& point) {
  const std::size_t end = length() + 1;
  const auto store = [&](std::vector<Residues>& cells, std::size_t length, Residues value) {
    if (cells.size() <= length) {
      bytes_ += (length + 1 - cells.size()) * sizeof(Residues) * 3 / 2;
      cells.resize(length + 1);
    }
    cells[length] = value;
  };
  for (std::size_t length = 1; length <= end; ++length) {
    const std::size_t start = end - length;
    for (const Part part : form_.parts_with(length)) {
      const Residues value = evaluate(part, start, length, point);
      store(column_[part], length, value);
      if (!is_left_child_[part]) continue;
      if (rows_[part].size() <= start) rows_[part].resize(start + 1);
      store(rows_[part][start], length, value);
    }
    memory_.resize(bytes_);
  }
  totals_.push_back(form_.has(form_.start(), end) ? column_[form_.start()][end] : Residues{});
}

Residues Evaluation::evaluate(Part part, std::size_t start, std::size_t length, const Point& point) const {
  std::array<Wide, 2> sums{};
  std::uint64_t steps = 70;
  const auto add = [&](const Residues& value) {
    sums = {sums[0] + value[0], sums[1] + value[1]};
    steps += 2;
  };
  const auto reduce = [&] { sums = {sums[0] % primes_[0], sums[1] % primes_[1]}; };
  if (length == 1) {
    for (const SharedLetter letter : form_.letters(part)) add(point[letter]);
  }
  for (const Part child : form_.units(part)) {
    if (form_.has(child, length)) add(column_[child][length]);
  }
  std::size_t products = 0;
  for (const SolidForm::Pair pair : form_.pairs(part)) {
    const std::span<const std::uint32_t> splits = form_.split_range(pair, length);
    steps += 25 + 2 * splits.size();
    if (splits.empty()) continue;
    const std::vector<Residues>& lefts = rows_[pair.left][start];
    const std::vector<Residues>& rights = column_[pair.right];
    for (const std::size_t split : splits) {
      if (length - split >= rights.size()) continue;
      const Residues& left = lefts[split];
      const Residues& right = rights[length - split];
      sums = {sums[0] + Wide{left[0]} * right[0], sums[1] + Wide{left[1]} * right[1]};
      if (++products % kProductsPerSum == 0) reduce();
    }
  }
  effort_.spend(steps);
  reduce();
  return {static_cast<std::uint64_t>(sums[0]), static_cast<std::uint64_t>(sums[1])};
}

Fingerprints::Fingerprints(const SolidForm& one, const SolidForm& other, Effort& effort)
    : effort_(effort),
      letter_count_(one.language().vocabulary().size()),
      size_(std::max(one.size(), other.size())),
      dice_(hash_rules(other, hash_rules(one, 0))),
      primes_(random_primes()),
      memory_(effort.budget(), 0, "checking every sentence"),
      one_(one, primes_, effort),
      other_(other, primes_, effort) {}

Residues Fingerprints::random_primes() {
  Residues primes{};
  for (std::uint64_t& prime : primes) {
    do {
      prime = dice_.bits() >> (64 - kPrimeBits) | std::uint64_t{1} << (kPrimeBits - 1) | 1;
    } while (!is_prime(prime));
  }
  return primes;
}

bool Fingerprints::agree(std::size_t length) {
  const auto below = [&](std::uint64_t prime) {
    std::uint64_t value = prime;
    while (value >= prime) value = dice_.bits() >> (64 - kPrimeBits);
    return value;
  };
  while (points_.size() < length) {
    effort_.spend(20 * letter_count_);
    memory_.resize(std::uint64_t{2} * (points_.size() + 1) * letter_count_ * sizeof(Residues));
    for (Residues& value : points_.emplace_back(letter_count_)) value = {below(primes_[0]), below(primes_[1])};
  }
  truncate(columns_of_points_);
  const bool equal = agree_at(points_, length);
  columns_of_points_ = std::max(columns_of_points_, length);
  return equal;
}

bool Fingerprints::agree_at(const std::vector<Point>& points, std::size_t length) {
  for (Evaluation* evaluation : {&one_, &other_}) {
    while (evaluation->length() < length) evaluation->append(points[evaluation->length()]);
  }
  return one_.total(length) == other_.total(length);
}

void Fingerprints::truncate(std::size_t length) {
  one_.truncate(length);
  other_.truncate(length);
}

// The difference is linear in the values at one position. So if it vanishes with only some letters left there, it
// does not with only the others, and halving finds a letter.
Word Fingerprints::unequal_word(std::size_t length, bool at_random) {
  std::vector<Point> narrowed(points_.begin(), points_.begin() + static_cast<std::ptrdiff_t>(length));
  columns_of_points_ = 0;
  Word all_letters(letter_count_);
  for (std::size_t i = 0; i < letter_count_; ++i) all_letters[i] = SharedLetter(i);
  Word word;
  for (std::size_t position = 0; position < length; ++position) {
    const auto keep_only = [&](std::span<const SharedLetter> letters) {
      effort_.spend(letter_count_);
      std::ranges::fill(narrowed[position], Residues{});
      for (const SharedLetter letter : letters) narrowed[position][letter] = points_[position][letter];
      truncate(position);
    };
    for (std::size_t i = 1; at_random && i < letter_count_; ++i)
      std::swap(all_letters[i], all_letters[dice_.below(i + 1)]);
    std::span<const SharedLetter> candidates = all_letters;
    while (candidates.size() > 1) {
      const std::span<const SharedLetter> half = candidates.first(candidates.size() / 2);
      keep_only(half);
      candidates = agree_at(narrowed, length) ? candidates.subspan(half.size()) : half;
    }
    keep_only(candidates);
    word.push_back(candidates.front());
  }
  return word;
}

}  // namespace cyk::questions
