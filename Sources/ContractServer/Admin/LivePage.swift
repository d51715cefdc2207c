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
    .controls{margin:8px 0 14px}.row p,.row h3,.row button{margin-left:16px}h3{font-size:13px;margin-block:8px 0;color:var(--dim)}
    #banner{border:1px solid var(--red);border-radius:8px;padding:8px 14px;margin-bottom:14px}pre{max-height:320px}
    #sessions a{color:inherit;margin-right:8px}summary h2{display:inline}section{margin-top:22px}</style></head><body>
    <header><h1>contracts <span id="state" role="status"></span> <small class="dim" id="session"></small></h1>
    <div id="banner" role="alert" hidden></div><div class="tiles" id="tiles"></div>
    <p class="controls"><label>Scenario <select id="scenario"></select></label> <button id="reset">Reset</button></p>
    <p class="dim" id="sessions"></p></header>
    <input id="filter" type="search" placeholder="Filter by operation, stub, code or message" aria-label="Filter">
    <section><details><summary><h2>Findings <small></small></h2></summary><div id="findings"></div></details></section>
    <section><details><summary><h2>Stubs <small></small></h2></summary><div id="stubs"></div></details></section>
    <section><h2>Requests <small></small></h2><div id="requests"></div></section>
    <script>\(script)</script></body></html>

    """

  private static let script = """
    const shown = 500, byId = (id) => document.getElementById(id), drawn = {}, rows = new Map();
    const base = location.pathname.match(/^(\\/_session\\/[^\\/]+)?/)[0] + "/_admin/";
    const get = async (route) => (await fetch(base + route)).json();
    const make = (tag, className, ...children) => {
      const node = document.createElement(tag);
      node.className = className;
      node.append(...children.filter((child) => child != null));
      return node;
    };
    const isError = (finding) => finding.severity === "error";
    const place = (item) => item.file ? " " + item.file + ":" + item.line : "";
    const words = (text) => text.split("`").map((part, index, all) =>
      index % 2 === 0 ? part : index < all.length - 1 ? make("code", "", part) : "`" + part);
    const finding = (item) => make("p", "", make("code", isError(item) ? "failed" : "warnings", item.code), " ",
      ...words(item.message), make("span", "dim", place(item)));
    const part = (title, text) => text == null ? [] : [make("h3", "", title), make("pre", "", text)];
    const json = (value) => value && JSON.stringify(value, null, 2);
    const inspect = async (item, body) => {
      const more = await get("requests/" + item.number), copy = make("button", "", "Copy");
      copy.addEventListener("click", () => navigator.clipboard.writeText(more.contract).then(() => copy.textContent = "Copied"));
      body.replaceChildren(...item.findings.map(finding), ...part("Query", more.query), ...part("Variables", json(item.variables)),
        ...part("Reply", json(more.reply) ?? "Not kept: it is a stream, large, old, or no reply to GraphQL."),
        ...part("Stub", item.stub && item.stub + place(item)), ...part("A contract that would answer", more.contract),
        ...(more.contract ? [copy] : []));
    };
    const request = (item) => {
      const key = JSON.stringify(item), earlier = rows.get(item.number), body = make("div", "");
      if (earlier?.key === key) return earlier.row;
      const tone = item.findings.some(isError) ? "failed" : item.status && !item.findings.length ? "passed" : "warnings";
      const row = make("details", "row", make("summary", "", make("code", tone, String(item.status ?? item.state)),
        " ", make("b", "", item.operationName ?? item.method + " " + item.path), " ",
        make("span", "dim", [new Date(item.time).toLocaleTimeString(), item.stub ? "answered by " + item.stub : item.invalid ? "invalid request" : "no stub"].join(" · ")),
        " ", make("span", tone, [...new Set(item.findings.map((one) => one.code))].join(", "))), body);
      row.dataset.text = key;
      row.addEventListener("toggle", () => row.open && inspect(item, body));
      row.open = earlier?.row.open ?? false;
      rows.set(item.number, { key, row });
      return row;
    };
    const stub = (item) => make("div", "row", make("code", item.hits ? "passed" : "dim", item.hits + (item.hits === 1 ? " hit " : " hits ")),
      make("b", "", item.name), make("span", "dim", (item.scenario ? " in the scenario " + item.scenario + " ·" : "") + place(item)));
    const link = (name) => Object.assign(make("a", "", name), { href: "/_session/" + encodeURIComponent(name) + "/_admin/" });
    const tile = (count, label, className) => make("div", count ? className : "", make("b", "", String(count)), label);
    const filter = () => {
      const words = byId("filter").value.toLowerCase().split(" ").filter(Boolean);
      for (const section of document.querySelectorAll("section")) {
        const rows = [...section.querySelectorAll(".row")];
        for (const row of rows) row.hidden = !words.every((word) => (row.dataset.text ?? row.textContent).toLowerCase().includes(word));
        section.querySelector("small").textContent =
          (words.length ? rows.filter((row) => !row.hidden).length + " of " : "") + (rows.length < shown ? "" : "the first ") + rows.length;
      }
    };
    const draw = (id, data, nodes) => {
      const text = JSON.stringify(data);
      if (drawn[id] === text) return;
      drawn[id] = text;
      byId(id).replaceChildren(...nodes());
      filter();
    };
    const say = (text, className) => {
      Object.assign(byId("state"), { textContent: text, className });
      document.title = "contracts: " + text.toLowerCase();
    };
    const refresh = async () => {
      try {
        const [requests, findings, choice, status] = await Promise.all(
          ["requests?last=" + shown, "findings?last=" + shown, "scenario", "status"].map(get));
        draw("requests", requests, () => requests.map(request).reverse());
        for (const [number, { row }] of rows) if (!row.isConnected) rows.delete(number);
        if (drawn.stubs == null || byId("stubs").parentNode.open) {
          const stubs = (await get("stubs")).sort((left, right) => right.hits - left.hits).slice(0, shown);
          draw("stubs", stubs, () => stubs.map(stub));
        }
        byId("session").textContent = status.session == null ? "" : "session " + status.session;
        draw("sessions", status.sessions, () => status.sessions.length ? ["Sessions: ", ...status.sessions.slice(0, 100).map(link)] : []);
        byId("banner").hidden = !status.rejectedEdit;
        draw("banner", [status.rejectedEdit], () => status.rejectedEdit
          ? [make("b", "", "An edit wasn't loaded, and the last good state still answers."), finding(status.rejectedEdit)] : []);
        const errors = findings.filter(isError).length, misses = requests.filter((item) => !item.stub && !item.invalid).length;
        draw("tiles", [requests.length, misses, errors, findings.length], () => [tile(requests.length, "requests", ""),
          tile(misses, "with no stub", "failed"), tile(errors, "errors", "failed"), tile(findings.length - errors, "warnings", "warnings")]);
        draw("findings", findings, () => findings.map((item) => make("div", "row", finding(item))).reverse());
        draw("scenario", choice, () => [new Option("none", ""),
          ...choice.scenarios.map((name) => new Option(name, name, false, name === choice.scenario))]);
        say(status.failing ? "Failing" : status.requests ? "Passing so far" : "Waiting for a request", status.failing ? "failed" : "passed");
      } catch {
        say("Stopped", "failed");
      }
    };
    const send = (method, route) => fetch(base + route, { method }).finally(refresh);
    byId("scenario").addEventListener("change", ({ target }) =>
      target.value ? send("PUT", "scenario/" + encodeURIComponent(target.value)) : send("DELETE", "scenario"));
    byId("reset").addEventListener("click", () => send("POST", "reset"));
    byId("filter").addEventListener("input", filter);
    const watch = () => refresh().then(() => setTimeout(watch, 500));
    watch();
    """
}
