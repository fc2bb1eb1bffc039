// A hook for Node's module loader. @actions/workflow-parser imports JSON without saying so, as only a
// bundler allows.

/** @type {import("node:module").LoadHook} */
export function load(url, context, next) {
  const importAttributes = url.endsWith(".json") ? { type: "json" } : context.importAttributes;
  return next(url, { ...context, importAttributes });
}
