"""Says in words how an expression was read."""

from oddsmith.notation.syntax import Call, Chain, Dice, Face, Faces, If, Let, Name, Node, Number, is_test

COMPARISON_WORDS = {
    "<": "below",
    "<=": "at most",
    ">": "above",
    ">=": "at least",
    "=": "exactly",
    "!=": "anything but",
}
_OPERATOR_WORDS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "//": "divided, rounding down, by",
    "%": "modulo",
    "^": "to the power",
    "and": "and",
    "or": "or",
    **{sign: f"is {words}" for sign, words in COMPARISON_WORDS.items()},
}
_FUNCTION_WORDS = {
    "-": "minus {}",
    "not": "not {}",
    "abs": "the size of {}",
    "floor": "{} rounded down",
    "ceil": "{} rounded up",
    "round": "{} rounded, halves up",
    "trunc": "{} cut toward zero",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}


def in_words(node: Node) -> str:
    """The whole expression, as an instruction."""
    if isinstance(node, Let):
        return f"@{node.name} is one roll of {_part(node.value)}; {in_words(node.body)}"
    if isinstance(node, Chain) and is_test(node) and _rolls(node.first):
        link = node.links[0]
        test = f"test whether the total is {COMPARISON_WORDS[link.operator]} {_part(link.operand)}"
        return f"{in_words(node.first)}; {test}"
    first = node.first if isinstance(node, Chain) else node
    return "roll " * isinstance(first, Dice) + phrase(node)


def _rolls(node: Node) -> bool:
    return isinstance(node, Dice) or any(map(_rolls, node.children()))


def phrase(node: Node) -> str:
    match node:
        case Number():
            return node.text
        case Name():
            return f"@{node.name}"
        case Dice():
            return dice_name(node)
        case Chain():
            links = (f"{_OPERATOR_WORDS[link.operator]} {_part(link.operand)}" for link in node.links)
            return " ".join([_part(node.first), *links])
        case Call(function="-", arguments=[Number(text=text)]):
            return f"-{text}"
        case Call():
            return _FUNCTION_WORDS[node.function].format(" and ".join(map(_part, node.arguments)))
        case If():
            return f"if {phrase(node.condition)} then {_part(node.then)}, else {phrase(node.otherwise)}"
    return in_words(node)


def _part(node: Node) -> str:
    """A phrase that is safe inside another."""
    text = phrase(node)
    return f"({text})" if " " in text and not isinstance(node, Dice) else text


def dice_name(node: Dice) -> str:
    count = node.count.text if isinstance(node.count, Number) else f"({phrase(node.count)})"
    if isinstance(node.sides, Faces):
        return f"{count}d{node.sides.text or '{' + ','.join(map(_face, node.sides.entries)) + '}'}"
    return f"{count}d{node.sides.text if isinstance(node.sides, Number) else f'({phrase(node.sides)})'}"


def _face(entry: Face) -> str:
    last, weight = entry.last, entry.weight
    return _tight(entry.first) + (f"..{_tight(last)}" if last else "") + (f":{_tight(weight)}" if weight else "")


def _tight(node: Node) -> str:
    match node:
        case Chain(first=Number() as top, links=[link]) if link.operator == "/" and isinstance(link.operand, Number):
            return f"{top.text}/{link.operand.text}"
    return _part(node)
