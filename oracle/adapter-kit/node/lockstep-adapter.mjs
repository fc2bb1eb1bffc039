// The adapter's side of Lockstep's protocol; see docs/adapters.md. Copy this file beside your adapter.
import { Console } from "node:console";
import { once } from "node:events";

/**
 * @typedef {Record<string, unknown>} Fields
 * @typedef {object} Request
 * @property {string} lang
 * @property {string} input
 * @property {string} [op]
 * @property {Fields} [context]
 * @property {Fields} [options]
 * @property {Record<string, string>} [files]
 * @typedef {(request: Request) => Fields | Promise<Fields>} Answerer
 */

/**
 * The implementation refused the input.
 * @param {"parse" | "eval"} stage
 * @param {string} message
 */
export function rejection(stage, message) {
  return { status: "error", stage, message };
}

/**
 * The implementation cannot be asked this.
 * @param {string} reason
 */
export function unsupported(reason) {
  return { status: "unsupported", message: reason };
}

/**
 * @param {Request} request
 * @param {Answerer} answer
 */
async function replyTo(request, answer) {
  if (request.input === undefined) {
    return unsupported("the input is not UTF-8 text");
  }
  try {
    return await answer(request);
  } catch (error) {
    return { status: "crash", message: String(error) };
  }
}

/** @param {Fields} fields */
function lineOf(fields) {
  const members = Object.entries(fields).map(([name, value]) => {
    return [name, typeof value === "string" ? value.toWellFormed() : value];
  });
  return JSON.stringify(Object.fromEntries(members)) + "\n";
}

/** @param {string} text */
async function send(text) {
  if (!process.stdout.write(text)) {
    await once(process.stdout, "drain");
  }
}

/** The lines that arrive together. readline will not do: it also ends a line at U+2028. */
async function* batches() {
  let partial = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop();
    yield lines;
  }
  yield [partial];
}

/**
 * Sends `hello`, then gives each request to `answer`. An exception is reported as a crash.
 *
 * A request has the members of the latest `setup` line, such as `context`, unless it brings its own.
 * From here on, `console` prints to stderr.
 * @param {Fields} hello
 * @param {Answerer} answer
 */
export async function serve(hello, answer) {
  Object.assign(console, new Console(process.stderr));
  await send(lineOf({ protocol: 1, runtime: `Node ${process.versions.node}`, ...hello }));
  const setup = {};
  for await (const lines of batches()) {
    let replies = "";
    for (const line of lines) {
      const request = line.trim() === "" ? { setup: {} } : JSON.parse(line);
      if (request.setup) {
        Object.assign(setup, request.setup);
      } else {
        replies += lineOf({ ...(await replyTo({ ...setup, ...request }, answer)), id: request.id });
      }
    }
    await send(replies);
  }
}
