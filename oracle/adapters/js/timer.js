// usage: node timer.js EXPRESSIONS CONTEXT
// Times parsing and evaluating a JSON array of expressions, for `make bench`. Prints each one's string
// form as JSON, or null; and to stderr, the seconds of the best round.
import { readFileSync } from "node:fs";
import { evaluate, parse, toContext } from "./engine.js";

// Long enough for the compiler to warm up.
const MILLISECONDS = 3000;

const [expressions, values] = process.argv
  .slice(2)
  .map((path) => JSON.parse(readFileSync(path, "utf8")));
const context = toContext(values);

/** @param {string} expression */
function run(expression) {
  try {
    const tree = parse(expression, context);
    return tree ? evaluate(tree, context) : null;
  } catch {
    return null;
  }
}

Error.stackTraceLimit = 0;
let best = Infinity;
for (const end = performance.now() + MILLISECONDS; performance.now() < end;) {
  const start = performance.now();
  expressions.forEach(run);
  best = Math.min(best, performance.now() - start);
}
for (const expression of expressions) {
  console.log(JSON.stringify(run(expression)?.coerceString() ?? null));
}
console.error(best / 1000);
