// Lockstep's protocol in front of @actions/expressions and @actions/workflow-parser;
// see docs/oracles.md.
// The first has no memory limit and always reads strict JSON, so `options` changes none of its answers.
import { isUtf8 } from "node:buffer";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Lexer, data, wellKnownFunctions } from "@actions/expressions";
import { kindStr } from "@actions/expressions/data/expressiondata";
import { TokenType } from "@actions/expressions/lexer";
import { evaluate, parse, toContext } from "./engine.js";

/**
 * @typedef {import("./engine.js").Fields} Fields
 * @typedef {import("./engine.js").Context} Context
 * @typedef {object} Request
 * @property {number} [id]
 * @property {{ context?: Fields }} [setup]
 * @property {string} [lang]
 * @property {string} [op]
 * @property {string} [input]
 * @property {string} [input_base64]
 * @property {Fields} [context]
 * @property {{ status?: unknown }} [options]
 * @property {Fields} [files]
 * @property {Fields} [files_base64]
 */

let defaultContext = toContext({});

/** @param {string} message */
function unsupported(message) {
  return { status: "unsupported", message };
}

/**
 * The library rejects input with `Error` and its own subclasses. The types that JavaScript itself
 * throws are faults in it.
 * @param {string} stage
 * @param {unknown} error
 */
function failure(stage, error) {
  return error instanceof Error && !(error instanceof TypeError || error instanceof RangeError)
    ? { status: "error", stage, message: error.message.toWellFormed() }
    : { status: "crash", message: String(error).toWellFormed() };
}

/** @param {() => data.ExpressionData} compute */
function evaluated(compute) {
  try {
    const value = compute();
    return {
      status: "ok",
      kind: kindStr(value.kind),
      text: value.coerceString().toWellFormed(),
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
  return { status: "ok", text: lines.join("").toWellFormed() };
}

/** @param {Request} request */
function inputOf({ input, input_base64: encoded }) {
  if (encoded === undefined) {
    return input;
  }
  const bytes = Buffer.from(encoded, "base64");
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/**
 * The parser is slow to load, so that waits for the first workflow. It lists what it rejects, so whatever
 * it throws is a fault in it.
 * @param {Request} request
 * @param {string} input
 * @param {Context} context
 */
async function workflow({ op, options, files, files_base64: encoded }, input, context) {
  if (Object.keys({ ...files, ...encoded }).length > 0 || options?.status !== undefined) {
    return unsupported("reusable workflows and a job's status are not passed on");
  }
  const { answerWorkflow } = await import("./workflow.js");
  return answerWorkflow(input, op, context).catch((error) => ({
    status: "crash",
    message: String(error).toWellFormed(),
  }));
}

/** @param {Request} request */
function answer(request) {
  const { lang, op } = request;
  const context = request.context ? toContext(request.context) : defaultContext;
  const input = inputOf(request);
  if (input === undefined) {
    return unsupported("the input is not UTF-8 text");
  }
  if (lang === "expr" && op === "tokens") {
    return tokens(input);
  }
  if (lang === "expr" && op === "parse") {
    parse(input, context);
    return { status: "ok" };
  }
  if (lang === "workflow" && (op === undefined || op === "parse")) {
    return workflow(request, input, context);
  }
  if (op !== undefined) {
    return unsupported(`no op '${op}'`);
  }
  switch (lang) {
    case "expr":
      return expression(input, context);
    case "fromjson":
      return evaluated(() => wellKnownFunctions.fromjson.call(new data.StringData(input)));
    default:
      return unsupported(`no language '${lang}'`);
  }
}

/**
 * @param {string} line
 * @returns {Promise<string>} the reply's line, or nothing where none is due
 */
async function replyTo(line) {
  if (line.trim() === "") {
    return "";
  }
  /** @type {Request} */
  const request = JSON.parse(line);
  if (request.setup) {
    defaultContext = request.setup.context ? toContext(request.setup.context) : defaultContext;
    return "";
  }
  let reply;
  try {
    reply = await answer(request);
  } catch (error) {
    reply = failure("parse", error);
  }
  return JSON.stringify({ id: request.id, ...reply }) + "\n";
}

/** @param {string} text */
async function send(text) {
  if (!process.stdout.write(text)) {
    await once(process.stdout, "drain");
  }
}

const manifest = new URL("node_modules/@actions/expressions/package.json", import.meta.url);
const hello = {
  protocol: 1,
  name: "js",
  version: JSON.parse(readFileSync(manifest, "utf8")).version,
  languages: ["expr", "fromjson", "workflow"],
  lacks: ["calls", "status"],
  runtime: `Node ${process.versions.node}, Unicode ${process.versions.unicode}`,
};
await send(JSON.stringify(hello) + "\n");

// Stack traces are never reported, and collecting them is most of the cost of a rejection.
Error.stackTraceLimit = 0;

// One write answers all the requests that arrived together.
let partialLine = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = chunk.split("\n");
  lines[0] = partialLine + lines[0];
  partialLine = lines.pop();
  await send((await Promise.all(lines.map(replyTo))).join(""));
}
await send(await replyTo(partialLine));
