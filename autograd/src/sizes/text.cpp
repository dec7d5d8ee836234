#include "text.h"

#include <algorithm>

namespace gradcast::detail {
namespace {

std::string text_of(const Term& term) {
  std::string text = term.coefficient == 1 ? "" : std::to_string(term.coefficient);
  for (const AtomPtr& factor : term.factors) text += (text.empty() ? "" : "*") + factor->text;
  return text;
}

// Written out, an expression that uses its parts twice would double in length at each level.
std::string shortened(const std::string& text) {
  constexpr size_t longest = 160;
  if (text.size() <= longest) return text;
  uint64_t hash = 0xCBF29CE484222325;  // FNV-1a, which is the same on every platform.
  for (const char letter : text) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001B3;
  std::string name = "size_";
  for (; hash > 0; hash /= 36) name += "0123456789abcdefghijklmnopqrstuvwxyz"[hash % 36];
  return name;
}

// Moves the negative terms to the right.
std::string comparison(const Polynomial& difference, const char* relation, const char* mirrored) {
  std::vector<Term> positive;
  for (const Term& term : difference.terms()) {
    if (term.coefficient > 0) positive.push_back(term);
  }
  const Polynomial left(positive, 0), right = left - difference;
  if (positive.empty()) return message(text_of(right + difference.constant()), mirrored, difference.constant());
  return message(text_of(left), relation, text_of(right));
}

std::string statement(const Polynomial& margin, int levels) {
  const Atom* atom = margin.only_atom();
  const int64_t sign = atom == nullptr ? 0 : margin.terms()[0].coefficient;
  const bool combines = std::abs(sign) == 1 && (atom->kind == Atom::Kind::Minimum || atom->kind == Atom::Kind::Maximum);
  if (!combines || levels == 0) return comparison(margin, " >= ", " <= ");
  const Polynomial a = atom->operands[0] * sign + margin.constant(), b = atom->operands[1] * sign + margin.constant();
  const bool needs_both = (atom->kind == Atom::Kind::Minimum) == (sign > 0);
  if (needs_both && a + b == 0) return comparison(a, " == ", " == ");
  if (!needs_both && a + b == -2) return comparison(a + 1, " != ", " != ");
  return message("(", statement(a, levels - 1), needs_both ? " and " : " or ", statement(b, levels - 1), ")");
}

}  // namespace

std::string text_of(const Polynomial& polynomial) {
  std::vector<std::string> parts;
  for (const Term& term : polynomial.terms()) parts.push_back(text_of(term));
  std::sort(parts.begin(), parts.end());
  if (parts.empty() || polynomial.constant() != 0) parts.push_back(std::to_string(polynomial.constant()));
  std::string text;
  for (const std::string& part : parts) text += (text.empty() || part.starts_with('-') ? "" : "+") + part;
  return text;
}

std::string text_of_compound(const Atom& atom) {
  const auto operand = [&](int index) { return text_of(atom.operands[index]); };
  switch (atom.kind) {
    case Atom::Kind::Symbol: break;
    case Atom::Kind::FloorDivide: return shortened(message("floor((", operand(0), ")/(", operand(1), "))"));
    case Atom::Kind::Minimum: return shortened(message("min(", operand(0), ",", operand(1), ")"));
    case Atom::Kind::Maximum: return shortened(message("max(", operand(0), ",", operand(1), ")"));
    case Atom::Kind::Choose: return shortened(message("if(", operand(0), ">=0,", operand(1), ",", operand(2), ")"));
    case Atom::Kind::Group: return shortened(message("(", operand(0), ")"));
  }
  return atom.text;
}

std::string text_of_condition(const Polynomial& margin) { return statement(margin, 3); }

}  // namespace gradcast::detail
