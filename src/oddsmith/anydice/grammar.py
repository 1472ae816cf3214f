"""Reads an AnyDice program into a tree."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from oddsmith import budget
from oddsmith.errors import quote

DEEPEST = 200

_GRAMMAR = """
start: statement*
block: _LBRACE statement* _RBRACE
?statement: OUTPUT expression [_NAMED STRING] -> output
    | VARIABLE _COLON expression -> assign
    | IF expression block (_ELSE IF expression block)* [_ELSE block] -> choice
    | LOOP VARIABLE _OVER expression block -> loop
    | SET STRING _TO (STRING | expression) -> setting
    | FUNCTION _COLON (WORD | parameter)* block -> function
    | RESULT _COLON expression -> result
parameter: VARIABLE [_COLON TYPE]

?expression: comparison | comparison (LOGIC comparison)+ -> chain
?comparison: sum | sum (COMPARE sum)+ -> chain
?sum: product | product (SIGN product)+ -> chain
?product: power | power (TIMES power)+ -> chain
?power: access | access (POWER access)+ -> chain
?access: dice | dice (AT dice)+ -> chain
?dice: unary | unary (D unary)+ -> chain
?unary: atom | (SIGN | PREFIX | D)+ atom -> prefixed
?atom: NUMBER -> number
    | VARIABLE -> variable
    | _LPAR expression _RPAR
    | _LBRACE (item (_COMMA item)* _COMMA?)? _RBRACE -> sequence
    | CALL (WORD | expression)* _RSQB -> call
item: expression [DOTS expression] [_COLON expression]

%declare OUTPUT _NAMED IF _ELSE LOOP _OVER SET _TO FUNCTION RESULT STRING VARIABLE WORD TYPE NUMBER
%declare LOGIC COMPARE SIGN TIMES POWER AT D PREFIX DOTS CALL _RSQB _LBRACE _RBRACE _LPAR _RPAR _COLON _COMMA
"""

_KEYWORDS = {"output": "OUTPUT", "named": "_NAMED", "if": "IF", "else": "_ELSE", "loop": "LOOP", "over": "_OVER"}
_KEYWORDS |= {"set": "SET", "to": "_TO", "function": "FUNCTION", "result": "RESULT", "d": "D"}
_SIGNS = {"&|": "LOGIC", "+-": "SIGN", "*/": "TIMES", "^": "POWER", "@": "AT", "#!": "PREFIX", "[": "CALL"}
_SIGNS |= {"]": "_RSQB", "{": "_LBRACE", "}": "_RBRACE", "(": "_LPAR", ")": "_RPAR", ":": "_COLON", ",": "_COMMA"}
_SIGN_TYPES = {sign: name for signs, name in _SIGNS.items() for sign in signs}
_KEYWORD = re.compile("|".join(_KEYWORDS))
_TOKEN = re.compile(
    r"""(?P<SKIP>[\s\u200b\ufeff]+|\\[^\\]*\\)
      | (?P<NUMBER>[0-9]+) | (?P<VARIABLE>[A-Z_]+) | (?P<WORD>[a-z][a-z_]*(?<!_))
      | (?P<STRING>"[^"\n]*"|["“”„][^"“”]*["“”])
      | (?P<COMPARE>[<>!]=|[<>=]) | (?P<DOTS>\.\.) | (?P<OTHER>.)""",
    re.VERBOSE | re.DOTALL,
)
_DASHES = str.maketrans("−–", "--")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Fault(Exception):
    """Something wrong at a place in the program."""

    def __init__(self, at: int, message: str) -> None:
        self.at, self.message = at, message


def _tokens(source: str) -> Iterator[Token]:
    """Inside a call or a function's heading any word is just a word; elsewhere it must be made of keywords."""
    opened: list[Token] = []
    in_calls, in_heading, last = 0, False, ""
    for found in _TOKEN.finditer(source):
        kind, text, at = str(found.lastgroup), found[0], found.start()
        if kind == "SKIP":
            continue
        if in_heading and last == "typed" and text in ("n", "d", "s", "?"):
            kind = "TYPE"
        elif kind == "WORD":
            if text == "legacy" and source[found.end() : found.end() + 80].lstrip().startswith(('"', "“")):
                raise Fault(
                    at, "the site's legacy \"...\" form is not supported. Write the roll in AnyDice's own language"
                )
            if not (in_calls or in_heading):
                yield from _keywords(text, at)
                in_heading, last = text.endswith("function"), ""
                continue
            kind = "D" if text == "d" and not in_heading else kind
        elif kind == "OTHER":
            text = text.translate(_DASHES)
            kind = _SIGN_TYPES.get(text) or _unreadable(text, at)
        token = Token(kind, text, start_pos=at)
        if text in _CLOSERS:
            opened.append(token)
            in_calls, in_heading = in_calls + (text == "["), False
            if len(opened) > DEEPEST:
                raise Fault(at, f"brackets are nested over {DEEPEST} deep")
        elif text in _CLOSERS.values():
            if not opened or _CLOSERS[opened[-1]] != text:
                awaited = f": a '{_CLOSERS[opened[-1]]}' must come first" if opened else ""
                raise Fault(at, f"this '{text}' closes nothing{awaited}")
            in_calls -= opened.pop() == "["
        last = "typed" if text == ":" and last == "VARIABLE" else kind
        yield token
    if opened:
        raise Fault(opened[-1].start_pos or 0, f"this '{opened[-1]}' is never closed: add a '{_CLOSERS[opened[-1]]}'")


def _keywords(word: str, at: int) -> Iterator[Token]:
    """The site needs no space between keywords, as in "elseif"."""
    parts = _KEYWORD.findall(word)
    if "".join(parts) != word:
        raise Fault(at, f"unexpected {quote(word)}. Variables are in capitals, and a call goes in [square brackets]")
    for part in parts:
        yield Token(_KEYWORDS[part], part, start_pos=at)
        at += len(part)


def _unreadable(sign: str, at: int) -> str:
    advice = {
        "\\": "this comment is never closed: end it with another backslash",
        ".": "AnyDice has whole numbers only, and writes a range as 1..6",
        "%": "AnyDice has no %: write d100, or A - A / B * B for a remainder",
        **dict.fromkeys('"“”„', "this text is never closed: end it with another quote"),
    }
    raise Fault(at, advice.get(sign, f"unexpected {quote(sign)}"))


class _Lexer(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, source: Any) -> Iterator[Token]:  # type: ignore[override]
        return _tokens(source)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer=_Lexer, maybe_placeholders=True)


def read_program(source: str) -> Tree[Token]:
    budget.reserve(400 * len(source), "reading the program")
    budget.spend(100 * len(source), "reading the program")
    try:
        return _parser().parse(source)
    except UnexpectedToken as error:
        token, expected = error.token, error.expected
        at_end = token.type == "$END"
        message = "the program ends too soon" if at_end else f"unexpected {quote(str(token))}"
        raise Fault(
            len(source.rstrip()) if at_end else token.start_pos or 0, message + _advice(token, expected)
        ) from None


def _advice(token: Token, expected: set[str]) -> str:
    if expected == {"_COLON"}:
        return ": a colon comes here, as in X: d6, result: 1 or function: name. Variables are capitals and _ alone"
    if expected == {"TYPE"}:
        return ": a parameter's type is n, d or s"
    if expected == {"STRING"}:
        return ": text in double quotes comes here"
    if "OUTPUT" in expected:
        return ": a statement starts with output, if, loop, set, function, result or a variable, as in output 2d6"
    if "NUMBER" in expected:
        return ": write = for equality" if token == "=" else ": expected a number, a die, a sequence or a variable"
    return ": a block in {braces} comes here" if "_LBRACE" in expected else ""
