#include "input/plain_text.h"

#include <array>

#include "base/text.h"

namespace cyk {
namespace {

// Unicode's bound for text that is safe to normalise as a stream.
constexpr std::size_t kMaxCombiningMarks = 30;

struct LookAlikes {
  std::u32string_view plain;
  std::u32string_view forms;
};

// Slides leave the Symbol font's glyphs in the private area, at U+F000 plus their ASCII code.
constexpr std::array<LookAlikes, 11> kLookAlikes{{
    {U"'", U"‘’‚‛′ʹʼ´\uF0A2"},
    {U"\"", U"“”„‟"},
    {U"-", U"‐‑‒–—―−"},
    {U"*", U"∗⋆⁎✱"},
    {U"|", U"∣│┃¦ǀ⏐⎮❘\uF07C"},
    {U"<", U"⟨\u2329\u3008"},
    {U">", U"⟩\u232A\u3009"},
    {U"ε", U"ɛƐℇ\uF065"},
    {U"λ", U"\uF06C"},
    {U"...", U"⋯"},
    {U"", U"\u00AD\u200B\u200E\u200F\u2060\uFE0E\uFE0F\uFEFF"},
}};

const LookAlikes* find_look_alikes(char32_t code_point) {
  for (const LookAlikes& entry : kLookAlikes) {
    if (entry.forms.find(code_point) != std::u32string_view::npos) return &entry;
  }
  return nullptr;
}

bool is_subscript(char32_t code_point) {
  return (code_point >= U'₀' && code_point <= U'ₜ') || (code_point >= U'ᵢ' && code_point <= U'ᵪ') || code_point == U'ⱼ';
}

// Accents, the vowels and finals of Hangul, and the half-width voicing marks.
bool composes_with_previous(char32_t code_point) {
  if (code_point < 0x300 || find_look_alikes(code_point) != nullptr) return false;
  return (is_letter(code_point) && cell_width(code_point) == 0) || (code_point >= 0x1160 && code_point <= 0x11FF) ||
         code_point == 0xFF9E || code_point == 0xFF9F;
}

std::size_t cluster_end(std::string_view text, std::size_t at) {
  for (std::size_t marks = 0; at < text.size() && marks < kMaxCombiningMarks; ++marks) {
    const auto [code_point, size] = decode(text, at);
    if (!composes_with_previous(code_point)) break;
    at += size;
  }
  return at;
}

void append_plain(std::string_view cluster, std::u32string& chars) {
  const auto [first, size] = decode(cluster);
  if (const LookAlikes* entry = find_look_alikes(first); entry != nullptr && size == cluster.size()) {
    chars += entry->plain;
    return;
  }
  for (const char32_t code_point : to_code_points(to_nfkc(cluster))) {
    const LookAlikes* entry = find_look_alikes(code_point);
    chars += entry != nullptr ? entry->plain : std::u32string_view(&code_point, 1);
  }
}

}  // namespace

PlainText make_plain(std::string_view text) {
  PlainText plain;
  plain.chars.reserve(text.size());
  plain.origins.reserve(text.size() + 1);
  bool in_subscript = false;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const auto [code_point, size] = decode(text, at);
    end = code_point == kBadByte ? at + 1 : cluster_end(text, at + size);
    if (is_subscript(code_point) && !in_subscript) plain.chars += '_';
    in_subscript = is_subscript(code_point);
    if (end == at + 1) {
      plain.chars += code_point;
    } else {
      append_plain(text.substr(at, end - at), plain.chars);
    }
    while (plain.origins.size() < plain.chars.size()) plain.origins.push_back(static_cast<std::uint32_t>(at));
  }
  plain.origins.push_back(static_cast<std::uint32_t>(text.size()));
  return plain;
}

}  // namespace cyk
