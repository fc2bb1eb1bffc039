// @actions/expressions with a job's names and functions, as the adapter and the timer use it.
import { Evaluator, Lexer, Parser, data } from "@actions/expressions";

/**
 * @typedef {Record<string, unknown>} Fields
 * @typedef {{ names: string[], values: data.Dictionary }} Context
 */

const extensions = [
  { name: "success", minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(true) },
  { name: "always", minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(true) },
  { name: "failure", minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(false) },
  { name: "cancelled", minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(false) },
  { name: "hashFiles", minArgs: 1, maxArgs: 255, call: () => new data.StringData("") },
];
const extensionsByName = new Map(extensions.map((entry) => [entry.name.toLowerCase(), entry]));

/**
 * @param {unknown} value
 * @returns {data.ExpressionData}
 */
function toData(value) {
  if (Array.isArray(value)) {
    return data.reviver("", value.map(toData));
  }
  return value !== null && typeof value === "object"
    ? toDictionary(value)
    : data.reviver("", value);
}

/** @param {object} fields */
function toDictionary(fields) {
  const dictionary = new data.Dictionary();
  for (const [key, value] of Object.entries(fields)) {
    dictionary.add(key, toData(value));
  }
  return dictionary;
}

/**
 * @param {Fields} fields
 * @returns {Context}
 */
export function toContext(fields) {
  return { names: Object.keys(fields), values: toDictionary(fields) };
}

/**
 * @param {string} input
 * @param {Context} context
 */
export function parse(input, context) {
  return new Parser(new Lexer(input).lex().tokens, context.names, extensions).parse();
}

/**
 * @param {import("@actions/expressions").Expr} tree
 * @param {Context} context
 */
export function evaluate(tree, context) {
  return new Evaluator(tree, context.values, extensionsByName).evaluate();
}
