// Lockstep's protocol in front of @actions/expressions and @actions/workflow-parser; see docs/oracles.md.
// The first has no memory limit and always reads strict JSON, so `options` changes none of its answers.
import { readFileSync } from "node:fs";
import { Lexer, data, wellKnownFunctions } from "@actions/expressions";
import { kindStr } from "@actions/expressions/data/expressiondata";
import { TokenType } from "@actions/expressions/lexer";
import { evaluate, parse, toContext } from "./engine.js";
import { rejection, serve, unsupported } from "./lockstep-adapter.mjs";

/**
 * @typedef {import("./engine.js").Fields} Fields
 * @typedef {import("./engine.js").Context} Context
 * @typedef {import("./lockstep-adapter.mjs").Request} Request
 */

// Most requests have the context of the one before.
/** @type {{ fields?: Fields, context: Context }} */
let latest = { context: toContext({}) };

/** @param {Fields | undefined} fields */
function contextOf(fields) {
  if (fields !== latest.fields) {
    latest = { fields, context: toContext(fields ?? {}) };
  }
  return latest.context;
}

/**
 * The library rejects input with `Error` and its own subclasses. The types that JavaScript itself
 * throws are faults in it.
 * @param {"parse" | "eval"} stage
 * @param {unknown} error
 */
function failure(stage, error) {
  return error instanceof Error && !(error instanceof TypeError || error instanceof RangeError)
    ? rejection(stage, error.message)
    : { status: "crash", message: String(error) };
}

/** @param {() => data.ExpressionData} compute */
function evaluated(compute) {
  try {
    const value = compute();
    return {
      status: "ok",
      kind: kindStr(value.kind),
      text: value.coerceString(),
      json: wellKnownFunctions.tojson.call(value).coerceString(),
    };
  } catch (error) {
    return failure("eval", error);
  }
}

/**
 * @param {string} input
 * @param {Context} context
 */
function expression(input, context) {
  const tree = parse(input, context);
  return tree ? evaluated(() => evaluate(tree, context)) : { status: "ok", kind: "Empty" };
}

/** @param {string} input */
function tokens(input) {
  const lines = new Lexer(input).lex().tokens.map(({ type, lexeme, range: { start, end } }) => {
    return `${TokenType[type]} ${start.line}:${start.column}-${end.line}:${end.column} ${lexeme}\n`;
  });
  return { status: "ok", text: lines.join("") };
}

/**
 * @param {Request} request
 * @param {Context} context
 */
function answerExpression({ lang, op, input }, context) {
  switch (`${lang}:${op ?? "eval"}`) {
    case "expr:eval":
      return expression(input, context);
    case "expr:parse":
      parse(input, context);
      return { status: "ok" };
    case "expr:tokens":
      return tokens(input);
    case "fromjson:eval":
      return evaluated(() => wellKnownFunctions.fromjson.call(new data.StringData(input)));
    default:
      return unsupported("no such language or op");
  }
}

/** @param {Request} request */
function answer(request) {
  const context = contextOf(request.context);
  if (request.lang === "workflow") {
    // The parser is slow to load. It lists what it rejects, so whatever it throws is a fault in it.
    return import("./workflow.js").then(({ answerWorkflow }) => answerWorkflow(request, context));
  }
  try {
    return answerExpression(request, context);
  } catch (error) {
    return failure("parse", error);
  }
}

// Stack traces are never reported, and collecting them is most of the cost of a rejection.
Error.stackTraceLimit = 0;

const manifest = new URL("node_modules/@actions/expressions/package.json", import.meta.url);
const hello = {
  name: "js",
  version: JSON.parse(readFileSync(manifest, "utf8")).version,
  languages: ["expr", "fromjson", "workflow"],
  ops: ["eval", "parse", "expr:tokens"],
  lacks: ["calls", "status", "expansion", "bad_utf8"],
  runtime: `Node ${process.versions.node}, Unicode ${process.versions.unicode}`,
};
await serve(hello, answer);
