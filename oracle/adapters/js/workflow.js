// The language `workflow`, by @actions/workflow-parser. It has no evaluator, so a plan is made only where
// every part is a single text that the parser prepared, and @actions/expressions evaluates it.
import { register } from "node:module";
import { data } from "@actions/expressions";
import { truthy } from "@actions/expressions/result";
import { evaluate, parse, toContext } from "./engine.js";
import { rejection, unsupported } from "./lockstep-adapter.mjs";

register("./json-imports.js", import.meta.url);
const parser = await import("@actions/workflow-parser");

/**
 * @typedef {import("@actions/workflow-parser/templates/tokens/index").TemplateToken} Token
 * @typedef {import("@actions/workflow-parser/model/workflow-template").WorkflowJob} Job
 * @typedef {import("@actions/workflow-parser/model/workflow-template").Step} Step
 * @typedef {import("./engine.js").Context} Context
 * @typedef {Map<string, string>} Texts
 */

// The plan needs the part of the runner that expands templates.
class Unsupported extends Error {}

/** @param {string} content */
export async function load(content) {
  const file = { name: "main.yml", content };
  const { context, value } = parser.parseWorkflow(file, new parser.NoOperationTraceWriter());
  const model = value && (await parser.convertWorkflowTemplate(context, value));
  return { error: context.errors.getErrors().at(0)?.message, root: value, model };
}

/**
 * @param {Token} token
 * @param {Context} context
 */
function valueOf(token, context) {
  if (parser.isLiteral(token)) {
    return new data.StringData(token.toString());
  }
  if (!parser.isBasicExpression(token)) {
    throw new Unsupported("the library does not evaluate a directive");
  }
  try {
    return evaluate(parse(token.expression, context), context);
  } catch {
    throw new Unsupported("the library has no wording for a part that fails");
  }
}

/**
 * @param {Token} token
 * @param {Context} context
 */
function textOf(token, context) {
  const value = valueOf(token, context);
  if (!value.primitive) {
    throw new Unsupported("the library has no wording for a part that is not text");
  }
  return value.coerceString().toWellFormed();
}

/**
 * @param {Token | undefined} mapping
 * @param {Context} context
 * @returns {Texts}
 */
function textsOf(mapping, context) {
  if (mapping && !(parser.isMapping(mapping) && [...mapping].every(({ key }) => key.isLiteral))) {
    throw new Unsupported("the library does not evaluate a mapping or its keys");
  }
  const pairs = mapping ? [...mapping.assertMapping("texts")] : [];
  return new Map(pairs.map(({ key, value }) => [key.toString(), textOf(value, context)]));
}

/**
 * The context of a job's only run.
 * @param {Context} context
 * @param {Texts} variables
 */
function inRun(context, variables) {
  const strategy = { "fail-fast": true, "job-index": 0, "job-total": 1, "max-parallel": 1 };
  const own = toContext({ matrix: null, strategy, env: Object.fromEntries(variables) });
  // A job's `env` is case-sensitive.
  Object.assign(own.values.get("env") ?? {}, {
    get: (/** @type {string} */ key) => data.reviver("", variables.get(key) ?? null),
  });
  // The first of a name counts.
  const values = new data.Dictionary(...own.values.pairs(), ...context.values.pairs());
  return { names: [...context.names, ...own.names], values };
}

/**
 * @param {Step} step
 * @param {Token | undefined} inputs
 * @param {Context} context
 * @param {Texts} jobEnv
 */
function planStep(step, inputs, context, jobEnv) {
  if (!("run" in step || "uses" in step)) {
    throw new Unsupported("a plan has no such step");
  }
  const env = textsOf(step.env, inRun(context, jobEnv));
  const scope = inRun(context, new Map([...jobEnv, ...env]));
  return {
    if: truthy(valueOf(step.if, scope)),
    name: step.name && textOf(step.name, scope),
    env: Object.fromEntries(env),
    ...("run" in step
      ? { run: textOf(step.run, scope) }
      : { uses: step.uses.value, with: Object.fromEntries(textsOf(inputs, scope)) }),
  };
}

/**
 * @param {Token | undefined} mapping
 * @param {string} key
 */
function member(mapping, key) {
  return mapping && parser.isMapping(mapping) ? mapping.find(key) : undefined;
}

/**
 * @param {Job} job
 * @param {Token | undefined} root
 * @param {Context} context
 */
function planJob(job, root, context) {
  if (job.strategy) {
    throw new Unsupported("the library does not expand a matrix");
  }
  const scope = inRun(context, new Map());
  const run = { name: (job.name && textOf(job.name, scope)) || job.id.value, matrix: null };
  if (job.type === "job") {
    const env = new Map([...textsOf(member(root, "env"), scope), ...textsOf(job.env, scope)]);
    // The model leaves out `with`.
    const written = member(member(member(root, "jobs"), job.id.value), "steps");
    const steps = job.steps.map((step, index) =>
      planStep(step, member(written?.assertSequence("steps").get(index), "with"), context, env),
    );
    Object.assign(run, { env: Object.fromEntries(env), steps });
  }
  return [job.id.value, { if: truthy(valueOf(job.if, context)), runs: [run] }];
}

/**
 * @param {import("./lockstep-adapter.mjs").Request} request
 * @param {Context} context
 */
export async function answerWorkflow({ input, op, files, options }, context) {
  if (op !== undefined && op !== "parse") {
    return unsupported(`no op '${op}'`);
  }
  if (files || options?.status) {
    return { status: "unsupported", lacks: files ? "calls" : "status" };
  }
  const { error, root, model } = await load(input);
  if (error !== undefined) {
    return rejection("parse", error);
  }
  if (op === "parse") {
    return { status: "ok" };
  }
  try {
    const jobs = (model?.jobs ?? []).map((job) => planJob(job, root, context));
    return { status: "ok", text: JSON.stringify(Object.fromEntries(jobs)) };
  } catch (problem) {
    if (problem instanceof Unsupported) {
      return { ...unsupported(problem.message), lacks: "expansion" };
    }
    throw problem;
  }
}
