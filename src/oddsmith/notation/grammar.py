"""Reads the text of an expression into a tree."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from oddsmith import budget, digits
from oddsmith.errors import InputError, point_at, quote, unknown
from oddsmith.notation.syntax import Call, Chain, Dice, Face, Faces, If, Let, Link, Name, Node, Number

DEEPEST = 100
FUNCTIONS = ("floor", "ceil", "round", "trunc", "abs", "min", "max")

_GRAMMAR = r"""
?start: expression | BIND expression ";" start -> let
?expression: disjunction | IF expression _THEN expression _ELSE expression -> choice
?disjunction: conjunction | conjunction (OR conjunction)+ -> chain
?conjunction: negation | negation (AND negation)+ -> chain
?negation: test | NOT negation -> prefix
?test: sum | sum COMPARE sum -> chain
?sum: product | product (SIGN product)+ -> chain
?product: unary | unary (TIMES unary)+ -> chain
?unary: power | SIGN unary -> prefix
?power: term | term POWER unary -> chain
?term: atom | dice
?atom: NUMBER -> number
    | NAME -> name
    | "(" expression ")"
    | "[[" expression "]]"
    | FUNCTION "(" expression ("," expression)* ")" -> call
dice: [atom] D sides
?sides: NUMBER -> number
    | NAME -> name
    | "(" expression ")"
    | SPECIAL_DIE -> special_die
    | OPEN_BRACE face ("," face)* CLOSE_BRACE -> faces
face: sum [".." sum] [":" sum]

BIND.3: /@[a-z_]\w*\s*=(?!=)(?=[^;]*;)/
NAME: /@[a-z_]\w*/
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
FUNCTION: /(?!d)[a-z]+(?=\s*\()/
D: "d"
SPECIAL_DIE: /[%f]/
OPEN_BRACE: "{"
CLOSE_BRACE: "}"
SIGN: /[-+]/
TIMES: /\/\/|\*(?!\*)|[\/%]/
POWER: /\^|\*\*/
COMPARE: /[<>=!]=|[<>=≥≤≠]/
IF.2: "if"
_THEN.2: "then"
_ELSE.2: "else"
OR.2: "or"
AND.2: "and"
NOT.2: "not"
%ignore /\s+/
"""

# Each character stands for exactly one, so that a place in the cleaned text is that place in the user's.
_AS_ASCII = str.maketrans("−–—×·÷\u200b\ufeffABCDEFGHIJKLMNOPQRSTUVWXYZ", "---**/  abcdefghijklmnopqrstuvwxyz")
_PASSED_OVER = re.compile(r"^\s*/r(?:oll)?(?![a-z])|(?<!\[)\[[^\[\]]*\]|#.*")
_OPERATOR_SPELLINGS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!=", "**": "^"}


class Misread(Exception):
    """A fault at a place in the text, raised where the text is not at hand."""

    def __init__(self, at: int, message: str) -> None:
        self.at, self.message = at, message


def place(token: Token) -> int:
    return token.start_pos or 0


def operator_of(token: Token) -> str:
    return _OPERATOR_SPELLINGS.get(token, str(token))


def constant(value: int, at: int) -> Node:
    return Number(at, value, str(value))


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    def number(self, token: Token) -> Node:
        if len(token) > 1000:
            raise Misread(place(token), "this number has over 1,000 digits")
        value = digits.read_number(token, "a number")
        return Number(place(token), int(value) if value.denominator == 1 else value, str(token))

    def name(self, token: Token) -> Node:
        return Name(place(token), token[1:])

    def let(self, binding: Token, value: Node, body: Node) -> Node:
        return Let(place(binding), binding[1:-1].strip(), value, body)

    def choice(self, keyword: Token, condition: Node, then: Node, otherwise: Node) -> Node:
        return If(place(keyword), condition, then, otherwise)

    def chain(self, first: Node, *rest: Any) -> Node:
        links = [Link(place(sign), operator_of(sign), operand) for sign, operand in zip(rest[::2], rest[1::2])]
        return Chain(first.at, first, links)

    def prefix(self, sign: Token, operand: Node) -> Node:
        return operand if sign == "+" else Call(place(sign), str(sign), [operand])

    def call(self, function: Token, *arguments: Node) -> Node:
        if function not in FUNCTIONS:
            raise Misread(place(function), str(unknown("function", str(function), FUNCTIONS)))
        if function in ("min", "max") and len(arguments) < 2:
            keep = "kl1" if function == "min" else "kh1"
            raise Misread(place(function), f"{function} takes two values or more. For one die of a roll, write {keep}")
        if function not in ("min", "max") and len(arguments) > 1:
            raise Misread(place(function), f"{function} takes one value")
        return Call(place(function), str(function), list(arguments))

    def face(self, first: Node, last: Node | None, weight: Node | None) -> Node:
        return Face(first.at, first, last, weight)

    def faces(self, opening: Token, *rest: Any) -> Node:
        return Faces(place(opening), list(rest[:-1]), "")

    def special_die(self, token: Token) -> Node:
        at = place(token)
        low, high = (1, 100) if token == "%" else (-1, 1)
        return Faces(at, [Face(at, constant(low, at), constant(high, at), None)], token.upper())

    def dice(self, count: Node | None, letter: Token, sides: Node) -> Node:
        return Dice(count.at if count else place(letter), count or constant(1, place(letter)), sides)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder(), maybe_placeholders=True)


def read_tree(text: str) -> Node:
    budget.spend(200 * len(text), "reading the expression")
    cleaned = _PASSED_OVER.sub(lambda found: " " * len(found[0]), text.translate(_AS_ASCII))
    try:
        _check_brackets(cleaned)
        tree: Any = _parser().parse(cleaned)
        if tree.depth > 2 * DEEPEST:
            raise Misread(tree.at, f"the expression is nested over {DEEPEST} deep")
    except Misread as fault:
        raise point_at(text, fault.at, fault.message) from None
    except UnexpectedInput as fault:
        raise _syntax_error(text, cleaned, fault) from None
    return tree  # type: ignore[no-any-return]


def _check_brackets(cleaned: str) -> None:
    waiting: list[int] = []
    for found in re.finditer(r"[(){}\[\]]", cleaned):
        if found[0] in "({[":
            waiting.append(found.start())
            if len(waiting) > DEEPEST:
                raise Misread(found.start(), f"brackets are nested over {DEEPEST} deep")
        elif not waiting or cleaned[waiting.pop()] + found[0] not in ("()", "{}", "[]"):
            raise Misread(found.start(), f"this '{found[0]}' closes nothing")
    if waiting:
        raise Misread(waiting[-1], f"this '{cleaned[waiting[-1]]}' is never closed")


def _syntax_error(text: str, cleaned: str, fault: UnexpectedInput) -> InputError:
    if not cleaned.strip():
        return InputError("the expression is empty. Try one such as 2d6")
    token = getattr(fault, "token", None)
    at_end = token is not None and token.type == "$END"
    at = len(cleaned.rstrip()) if at_end else fault.pos_in_stream or 0
    expected = set(getattr(fault, "accepts", None) or getattr(fault, "allowed", None) or ())
    word = re.match(r"[^\W\d]+|\d+|[<>=!]=|.|", cleaned[at:], re.DOTALL)
    assert word is not None
    message = "the expression ends too soon" if at_end else f"unexpected {quote(text[at : at + len(word[0])])}"
    if "SPECIAL_DIE" in expected:
        message += ": after d come the sides, as in d6, d%, dF or d{1,2,2,3}"
    elif "D" in expected and "NUMBER" in expected:
        message += ": expected a number or a roll"
    elif re.fullmatch("[<>=!]=|[<>=≥≤≠]", word[0]):
        message += ": comparisons do not chain. Name the roll, as in @r = 2d6; @r > 3 and @r < 9"
    elif "_THEN" in expected or "_ELSE" in expected:
        message += ": write if ... then ... else ..."
    elif word[0] == ";":
        message += ": only a named roll, such as @hit = d20, comes before a semicolon"
    return point_at(text, at, message)
