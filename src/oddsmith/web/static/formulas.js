// Browsers do not break MathML across lines, so a formula is cut into pieces that can wrap.
const MATHML = "http://www.w3.org/1998/Math/MathML";

// A row that opens with a stretching bracket stays whole, or the bracket would grow to its neighbours' height.
function termsOf(node) {
  const isPlainRow = node.matches("math, mrow") && !node.firstElementChild?.matches("mo:not([stretchy])");
  return isPlainRow ? [...node.children].flatMap(termsOf) : [node];
}

export function letWrap(formula) {
  const pieces = [];
  for (const term of termsOf(formula.firstElementChild)) {
    if (!pieces.length || (term.matches('mo[form="infix"]') && term.textContent !== "×")) {
      pieces.push(document.createElementNS(MATHML, "math"));
      pieces.at(-1).setAttribute("displaystyle", "true");
    }
    pieces.at(-1).append(term);
  }
  formula.replaceChildren(...pieces);
}
