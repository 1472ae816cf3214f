"""The tree that an expression is read into."""

from dataclasses import dataclass, field

from oddsmith.digits import Exact


@dataclass(eq=False)
class Node:
    at: int
    """Where in the text to point an error."""
    depth: int = field(init=False)
    names: frozenset[str] = field(init=False)
    """The @names that the node's value depends on."""

    def __post_init__(self) -> None:
        children = self.children()
        self.depth = 1 + max((child.depth for child in children), default=0)
        self.names = frozenset().union(*(child.names for child in children))

    def children(self) -> list["Node"]:
        found: list[Node] = []
        for value in vars(self).values():
            found += [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, Node)]
        return found


@dataclass(eq=False)
class Number(Node):
    value: Exact
    text: str


@dataclass(eq=False)
class Name(Node):
    name: str

    def __post_init__(self) -> None:
        self.depth, self.names = 1, frozenset([self.name])


@dataclass(eq=False)
class Face(Node):
    """One entry between braces: a face or a range of them, perhaps with a weight."""

    first: Node
    last: Node | None
    weight: Node | None


@dataclass(eq=False)
class Faces(Node):
    """A die given by its faces. `text` is how it is written after the d."""

    entries: list[Face]
    text: str


@dataclass(eq=False)
class Dice(Node):
    count: Node
    sides: Node


@dataclass(eq=False)
class Link(Node):
    operator: str
    operand: Node


@dataclass(eq=False)
class Chain(Node):
    """Operators of one precedence, applied from the left. Kept flat, so that a long sum is not a deep tree."""

    first: Node
    links: list[Link]


@dataclass(eq=False)
class Call(Node):
    """A function, or the prefix operator "-" or "not"."""

    function: str
    arguments: list[Node]


@dataclass(eq=False)
class If(Node):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(eq=False)
class Let(Node):
    name: str
    value: Node
    body: Node

    def __post_init__(self) -> None:
        super().__post_init__()
        self.names = self.value.names | (self.body.names - {self.name})


COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")


def is_test(node: Node) -> bool:
    return isinstance(node, Chain) and node.links[0].operator in COMPARISONS
