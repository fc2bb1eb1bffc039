// JavaScript's JSON.parse, as an implementation of fromJSON.
import { rejection, serve, unsupported } from "./lockstep-adapter.mjs";

await serve({ name: "node-json", languages: ["fromjson"], lacks: ["lenient"] }, (request) => {
  if (request.lang !== "fromjson" || request.op !== undefined) {
    return unsupported("it only reads JSON");
  }
  let value;
  try {
    value = JSON.parse(request.input);
  } catch (error) {
    return rejection("eval", String(error));
  }
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const text = kind === "Array" || kind === "Object" ? kind : String(value ?? "");
  return { status: "ok", kind, text, json: JSON.stringify(value, null, 2) };
});
