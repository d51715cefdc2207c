import ContractBase

/// What every script finds in its context. Only JSON passes in and out, so no script calls back into Swift.
enum ScriptPrelude {
  /// What the user's script is called in stacks.
  static let scriptName = "user-script"

  /// `__contracts` is a constant with its own copy of `JSON`'s functions, so that a script's globals can't break it.
  static let text = #"""
    const __contracts = (() => {
      const { parse, stringify } = JSON, logs = [], reads = new Set(), writes = new Map(), places = new WeakMap();
      let stored = {}, result = {};
      const placeIn = (stack) => /\#(scriptName):(\d+):(\d+)/.exec(stack ?? "")?.slice(1).map(Number);
      const placed = (reply) => (places.set(reply, placeIn(new Error().stack)), reply);

      const Response = { raw: (status, body, headers) => placed({ status, body, headers }) };
      const statuses = { ok: 200, created: 201, accepted: 202, badRequest: 400, unauthorised: 401, forbidden: 403,
        notFound: 404, notAcceptable: 406, tooManyRequests: 429, internalServerError: 500 };
      for (const [name, status] of Object.entries(statuses)) Response[name] = (body, headers) => Response.raw(status, body, headers);
      for (const [name, status] of Object.entries({ movedPermanently: 301, temporaryRedirect: 307, permanentRedirect: 308 }))
        Response[name] = (url) => placed({ status, url });

      const Body = {
        empty: () => undefined,
        fill: (fill, errors) => ({ fill, errors }),
        file: (file, contentType) => ({ file, contentType }),
        template(template, contentType, templateData) {
          if (contentType == null) throw new TypeError("Body.template needs a content type, after the template's name");
          return { template, contentType, templateData };
        },
      };
      for (const kind of ["text", "json", "yaml"]) Body[kind] = (value, templateData) => ({ [kind]: value, templateData });

      // The time limit stops neither.
      delete globalThis.WebAssembly;
      delete globalThis.Atomics;

      const shown = (value) => {
        try { return typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value); }
        catch { return String(value); }
      };
      const log = (...values) => { for (const value of values) if (logs.length < 1000) logs.push(shown(value).slice(0, 10000)); };
      Object.assign(globalThis, { Response, Body, console: { log, info: log, warn: log, error: log, debug: log } });

      const entry = (key) => writes.has(key) ? writes.get(key) : (reads.add(key), Object.hasOwn(stored, key) ? stored[key] : null);
      const cache = new Proxy({}, {
        get(_, key) {
          const found = typeof key === "string" ? entry(key) : null;
          return !found ? null : found.isDate ? new Date(parse(found.json)) : parse(found.json);
        },
        set(_, key, value) {
          const json = stringify(value);
          if (json !== undefined) writes.set(String(key), value === null ? null : { json, isDate: value instanceof Date });
          return true;
        },
        has: (_, key) => entry(key) !== null,
        deleteProperty: (_, key) => (writes.set(String(key), null), true),
      });

      return {
        start() { if (typeof response !== "function") throw "it must define a function response(request, cache)"; },
        call(input) {
          const { request, entries } = input, bytes = request.body;
          stored = entries;
          if (bytes !== null) request.body = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)).buffer;
          request.bodyJSON = request.bodyJSON && parse(request.bodyJSON);
          request.graphQL = request.variables = parse(request.variables);
          const reply = response(request, cache);
          if (reply instanceof Promise) throw "its response function must not be async";
          if (reply === null || typeof reply !== "object") throw `its response function returned ${typeof reply === "function" ? "a function" : shown(reply)}, not a reply such as Response.ok()`;
          result = { reply: stringify(reply) ?? "null", place: places.get(reply) };
          if (result.reply.length > \#(Limits.fileBytes)) throw "its reply is past the limit of \#(Limits.fileBytes >> 20) MB";
        },
        outcome: () => stringify({ ...result, logs, reads: [...reads], writes: [...writes] }),
        failure() {
          const thrown = globalThis.\#(ScriptContext.Exception.global), isOwn = thrown?.sourceURL === "\#(scriptName)";
          const place = isOwn ? [thrown.line, thrown.column ?? 0] : placeIn(thrown?.stack);
          return stringify({ failure: shown(thrown), place, logs, reads: [...reads] });
        },
      };
    })();
    """#
}
