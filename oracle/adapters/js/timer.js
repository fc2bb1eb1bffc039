// usage: node timer.js --time EXPRESSIONS CONTEXT | --time-workflows WORKFLOWS
// For `make bench`. Times parsing and evaluating a JSON array of expressions, or loading one of workflows.
// Prints a line for each: an expression's string form as JSON, or null; whether a workflow loads. To
// stderr go the seconds of the best round.
import { readFileSync } from "node:fs";
import { evaluate, parse, toContext } from "./engine.js";

// Long enough for the compiler to warm up.
const MILLISECONDS = 3000;

/** @param {string} path */
function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/**
 * @template Result
 * @param {() => Result | Promise<Result>} round
 */
async function timed(round) {
  let best = Infinity;
  for (const end = performance.now() + MILLISECONDS; ;) {
    const start = performance.now();
    const result = await round();
    best = Math.min(best, performance.now() - start);
    if (performance.now() >= end) {
      console.error(best / 1000);
      return result;
    }
  }
}

/**
 * @param {string[]} expressions
 * @param {import("./engine.js").Context} context
 */
async function timeExpressions(expressions, context) {
  /** @param {string} expression */
  function run(expression) {
    try {
      const tree = parse(expression, context);
      return tree ? evaluate(tree, context) : null;
    } catch {
      return null;
    }
  }
  const values = await timed(() => expressions.map(run));
  return values.map((value) => value?.coerceString() ?? null);
}

/** @param {string[]} workflows */
async function timeWorkflows(workflows) {
  const { load } = await import("./workflow.js");
  return timed(async () => {
    const loads = [];
    for (const workflow of workflows) {
      loads.push(
        await load(workflow).then(
          ({ error }) => error === undefined,
          () => false,
        ),
      );
    }
    return loads;
  });
}

Error.stackTraceLimit = 0;
const [mode, inputs, context] = process.argv.slice(2);
const lines = await (mode === "--time-workflows"
  ? timeWorkflows(readJson(inputs))
  : timeExpressions(readJson(inputs), toContext(readJson(context))));
for (const line of lines) {
  console.log(JSON.stringify(line));
}
