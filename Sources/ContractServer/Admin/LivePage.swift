import ContractCore

/// The page that shows requests as they come. It is fixed text: what it shows, it fetches and sets as text, never as HTML.
enum LivePage {
  private static let policy =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; img-src data:; "
    + "frame-ancestors 'none'"

  static let reply = WireReply(
    head: .init(headers: [
      Header("Content-Type", "text/html; charset=utf-8"), Header("Content-Security-Policy", policy),
    ]),
    body: Array(text.utf8))

  private static let text = """
    <!doctype html>
    <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,"><title>contracts: serving</title><style>\(PageStyle.sheet)
    select{font:inherit;color:inherit;background:var(--well);border:1px solid var(--line);border-radius:8px;padding:7px 12px}
    .controls{margin:8px 0 14px}.row p{margin-left:16px}</style></head><body>
    <header><h1>contracts <span id="state" role="status"></span></h1><div class="tiles" id="tiles"></div>
    <p class="controls"><label>Scenario <select id="scenario"></select></label> <button id="reset">Reset</button></p></header>
    <input id="filter" type="search" placeholder="Filter by operation, stub, code or message" aria-label="Filter">
    <section><h2>Findings <small></small></h2><div id="findings"></div></section>
    <section><h2>Requests <small></small></h2><div id="requests"></div></section>
    <script>\(script)</script></body></html>

    """

  private static let script = """
    const shown = 500, byId = (id) => document.getElementById(id), drawn = {};
    const make = (tag, className, ...children) => {
      const node = document.createElement(tag);
      node.className = className;
      node.append(...children.filter((child) => child != null));
      return node;
    };
    const isError = (finding) => finding.severity === "error";
    const place = (item) => item.file ? " " + item.file + ":" + item.line : "";
    const finding = (item) => make("p", "", make("code", isError(item) ? "failed" : "warnings", item.code), " ",
      item.message, make("span", "dim", place(item)));
    const request = (item) => make("div", "row",
      make("code", item.findings.some(isError) ? "failed" : item.status ? "passed" : "warnings", String(item.status ?? item.state)),
      " ", make("b", "", item.operationName ?? item.method + " " + item.path), " ",
      make("span", "dim", [new Date(item.time).toLocaleTimeString(), item.operationName && item.method + " " + item.path,
        item.stub ? "answered by " + item.stub + place(item) : "no stub"].filter(Boolean).join(" · ")),
      item.variables ? make("pre", "", JSON.stringify(item.variables)) : null, ...item.findings.map(finding));
    const tile = (count, label, className) => make("div", count ? className : "", make("b", "", String(count)), label);
    const filter = () => {
      const words = byId("filter").value.toLowerCase().split(" ").filter(Boolean);
      for (const section of document.querySelectorAll("section")) {
        const rows = [...section.querySelectorAll(".row")];
        for (const row of rows) row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
        section.querySelector("small").textContent =
          (words.length ? rows.filter((row) => !row.hidden).length + " of " : "") + (rows.length < shown ? "" : "the newest ") + rows.length;
      }
    };
    const draw = (id, data, nodes) => {
      const text = JSON.stringify(data);
      if (drawn[id] === text) return;
      drawn[id] = text;
      byId(id).replaceChildren(...nodes());
      filter();
    };
    const say = (text, className) => Object.assign(byId("state"), { textContent: text, className });
    const refresh = async () => {
      try {
        const [requests, findings, choice] = await Promise.all(["requests", "findings", "scenario"].map(
          async (route) => (await fetch("/_admin/" + route + "?last=" + shown)).json()));
        const errors = findings.filter(isError).length, misses = requests.filter((item) => !item.stub).length;
        draw("tiles", [requests.length, misses, errors, findings.length], () => [tile(requests.length, "requests", ""),
          tile(misses, "with no stub", "failed"), tile(errors, "errors", "failed"), tile(findings.length - errors, "warnings", "warnings")]);
        draw("requests", requests, () => requests.map(request).reverse());
        draw("findings", findings, () => findings.map((item) => make("div", "row", finding(item))).reverse());
        draw("scenario", choice, () => [new Option("none", ""),
          ...choice.scenarios.map((name) => new Option(name, name, false, name === choice.scenario))]);
        say("Serving", "passed");
      } catch {
        say("Stopped", "failed");
      }
    };
    const send = (method, route) => fetch("/_admin/" + route, { method }).finally(refresh);
    byId("scenario").addEventListener("change", ({ target }) =>
      target.value ? send("PUT", "scenario/" + encodeURIComponent(target.value)) : send("DELETE", "scenario"));
    byId("reset").addEventListener("click", () => send("POST", "reset"));
    byId("filter").addEventListener("input", filter);
    const watch = () => refresh().then(() => setTimeout(watch, 500));
    watch();
    """
}
