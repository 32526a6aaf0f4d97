// A recursive-descent parser, with Python's precedence.
#include <algorithm>
#include <initializer_list>

#include "core/base/text.hpp"
#include "core/language/lexer.hpp"

namespace shoal::core::language {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_among(std::string_view text, Spellings spellings) {
  return std::ranges::count(spellings, text) > 0;
}

[[noreturn]] void refuse_depth(std::size_t offset) {
  fail(offset, "this expression is more than {} operators deep; assign a part to a name",
       kMaxTreeDepth);
}

/// Adds operands to a node, which then starts no later than they do.
template <class... Operands>
Expression with_operands(Expression node, Operands&&... operands) {
  (node.operands.push_back(std::forward<Operands>(operands)), ...);
  node.start = node.word.offset;
  for (const Expression& operand : node.operands) {
    node.start = std::min(node.start, operand.start);
    node.depth = std::max(node.depth, operand.depth + 1);
  }
  if (node.depth > kMaxTreeDepth) refuse_depth(node.word.offset);
  return node;
}

class Parser {
 public:
  Parser(std::string_view code, bool has_lines) : tokens_(tokenize(code, has_lines)) {}

  Block statements_until(Token::Kind end) {
    Block block;
    while (!accept(end)) {
      if (peek().kind == Token::Kind::kIndent) {
        fail(peek().word.offset,
             "this line is indented, but follows no \"if\" or \"else\"; line "
             "it up with the one above");
      }
      sees({"if"}) ? block.push_back(if_statement()) : simple_statement(block);
    }
    return block;
  }

  Expression whole_expression() {
    Expression whole = expression();
    if (!accept(Token::Kind::kEnd)) refuse_token("an operator, or the end");
    return whole;
  }

 private:
  using Kind = Expression::Kind;

  /// Bounds the recursion, which comes before the tree that it builds can be measured.
  class DepthGuard {
   public:
    explicit DepthGuard(Parser& parser) : depth_(++parser.depth_) {
      if (depth_ > kMaxTreeDepth) refuse_depth(parser.peek().word.offset);
    }
    DepthGuard(const DepthGuard&) = delete;
    DepthGuard& operator=(const DepthGuard&) = delete;
    ~DepthGuard() { --depth_; }

   private:
    int& depth_;
  };

  [[nodiscard]] const Token& peek() const { return tokens_[std::min(next_, tokens_.size() - 1)]; }
  Word take() { return tokens_[next_++].word; }

  [[nodiscard]] bool sees(Spellings spellings) const {
    return peek().kind != Token::Kind::kText && is_among(peek().word.text, spellings);
  }
  bool accept(std::string_view spelling) {
    const bool is_next = sees({spelling});
    if (is_next) ++next_;
    return is_next;
  }
  bool accept(Token::Kind kind) {
    const bool is_next = peek().kind == kind;
    if (is_next) ++next_;
    return is_next;
  }
  void expect(std::string_view spelling) {
    if (!accept(spelling)) refuse_token(quote(spelling));
  }

  [[noreturn]] void refuse_token(std::string_view wanted) const {
    const auto& [text, offset] = peek().word;
    if (sees({"="})) fail(offset, "\"=\" assigns; write \"==\" to compare");
    if (sees({"for", "while"})) {
      fail(offset, "there are no loops; use sum, mean, smallest, largest or count");
    }
    if (text.empty()) fail(offset, "this ends too early; add {}", wanted);
    fail(offset, "{} cannot stand here; write {}", quote(text), wanted);
  }

  Statement if_statement() {
    Statement statement;
    do {
      ++next_;
      Expression condition = expression();
      statement.branches.push_back({std::move(condition), suite()});
    } while (sees({"elif"}));
    if (accept("else")) statement.branches.push_back({std::nullopt, suite()});
    return statement;
  }

  Block suite() {
    expect(":");
    Block body;
    if (!accept(Token::Kind::kNewline)) {
      simple_statement(body);
      return body;
    }
    if (!accept(Token::Kind::kIndent)) {
      fail(peek().word.offset, "a block must follow the colon above; indent its lines");
    }
    return statements_until(Token::Kind::kDedent);
  }

  void simple_statement(Block& block) {
    if (!accept("pass")) block.push_back(assignment());
    if (!accept(Token::Kind::kNewline)) refuse_token("an operator, or a new line");
  }

  Statement assignment() {
    if (sees({"elif", "else"})) {
      fail(peek().word.offset, "this {} follows no \"if\"; line it up with one",
           quote(peek().word.text));
    }
    if (sees({"import", "from", "def", "class", "return"}) && tokens_[next_ + 1].word.text != "=") {
      fail(peek().word.offset, "there is no {} in custom code; write assignments and \"if\" only",
           quote(peek().word.text));
    }
    Expression target = expression();
    if (!sees({"=", "+=", "-=", "*=", "/=", "//=", "%=", "**="})) {
      if (peek().kind != Token::Kind::kNewline) refuse_token("\"=\"");
      fail(target.start, "this value goes nowhere; assign it, as in acceleration = ...");
    }
    const Expression& base = target.kind == Kind::kMember ? target.operands[0] : target;
    if (base.kind != Kind::kName) fail(target.start, "this cannot be assigned; assign to a name");
    Word sign = take();
    Expression value = expression();
    sign.text.pop_back();
    if (!sign.text.empty()) value = with_operands({Kind::kBinary, sign}, target, std::move(value));
    return {std::move(target), std::move(value)};
  }

  Expression expression() {
    const DepthGuard guard(*this);
    Expression chosen = disjunction();
    if (!sees({"if"})) return chosen;
    const Word word = take();
    Expression condition = disjunction();
    expect("else");
    return with_operands({Kind::kConditional, word}, std::move(chosen), std::move(condition),
                         expression());
  }

  Expression left_associative(Spellings signs, Expression (Parser::*operand)()) {
    Expression left = (this->*operand)();
    while (sees(signs)) {
      const Word sign = take();
      left = with_operands({Kind::kBinary, sign}, std::move(left), (this->*operand)());
    }
    return left;
  }

  Expression prefixed(Spellings signs, Expression (Parser::*operand)()) {
    if (!sees(signs)) return (this->*operand)();
    const DepthGuard guard(*this);
    const Word sign = take();
    return with_operands({Kind::kUnary, sign}, prefixed(signs, operand));
  }

  Expression disjunction() { return left_associative({"or"}, &Parser::conjunction); }
  Expression conjunction() { return left_associative({"and"}, &Parser::negation); }
  Expression negation() { return prefixed({"not"}, &Parser::comparison); }
  Expression sum() { return left_associative({"+", "-"}, &Parser::product); }
  Expression product() { return left_associative({"*", "/", "//", "%"}, &Parser::factor); }
  Expression factor() { return prefixed({"-", "+"}, &Parser::power); }

  Expression comparison() {
    Expression chain{Kind::kComparison, peek().word};
    chain.operands.push_back(sum());
    while (sees({"<", "<=", ">", ">=", "==", "!="})) {
      chain.comparisons.push_back(take());
      chain.operands.push_back(sum());
    }
    if (chain.comparisons.empty()) return std::move(chain.operands[0]);
    return with_operands(std::move(chain));
  }

  Expression power() {
    Expression base = postfix();
    if (!sees({"**"})) return base;
    const DepthGuard guard(*this);
    const Word sign = take();
    return with_operands({Kind::kBinary, sign}, std::move(base), factor());
  }

  /// `a["b c"]` is the member of `a` whose name is no identifier.
  Expression postfix() {
    Expression base = atom();
    while (sees({".", "["})) {
      const bool is_quoted = take().text == "[";
      if (peek().kind != (is_quoted ? Token::Kind::kText : Token::Kind::kName)) {
        refuse_token(is_quoted ? ".x, .y or .z for a part of a vector" : "a name");
      }
      base = with_operands({Kind::kMember, take()}, std::move(base));
      if (is_quoted) expect("]");
      if (sees({"("})) {
        fail(base.start, "a function needs nothing before its name; write {}(...)", base.word.text);
      }
    }
    return base;
  }

  Expression atom() {
    const Token& token = peek();
    if (accept(Token::Kind::kNumber))
      return with_operands({.kind = Kind::kNumber, .word = token.word, .number = token.number});
    if (accept(Token::Kind::kText)) return with_operands({Kind::kText, token.word});
    if (accept("[")) return listed_until("]", {Kind::kVector, token.word});
    if (accept("(")) {
      Expression inner = expression();
      if (sees({","})) fail(token.word.offset, "a vector needs square brackets; write [x, y]");
      expect(")");
      return inner;
    }
    if (token.kind != Token::Kind::kName || is_keyword(token.word.text)) refuse_token("a value");
    ++next_;
    if (accept("(")) return listed_until(")", {Kind::kCall, token.word});
    return with_operands({Kind::kName, token.word});
  }

  Expression listed_until(std::string_view close, Expression list) {
    while (!accept(close)) {
      list.operands.push_back(expression());
      if (sees({"="})) fail(peek().word.offset, "arguments have no names; give them in order");
      if (!accept(",") && !sees({close})) refuse_token(fmt::format("\",\" or \"{}\"", close));
    }
    return with_operands(std::move(list));
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

Block parse_statements(std::string_view code) {
  return Parser(code, true).statements_until(Token::Kind::kEnd);
}

Expression parse_expression(std::string_view code) {
  return Parser(code, false).whole_expression();
}

bool is_keyword(std::string_view name) {
  return is_among(name, {"if", "elif", "else", "and", "or", "not", "pass", "for", "while"});
}

}  // namespace shoal::core::language
