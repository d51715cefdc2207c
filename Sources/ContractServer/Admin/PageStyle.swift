/// The style sheet of the live page and of the HTML report.
package enum PageStyle {
  package static let sheet = """
    :root{color-scheme:light dark;--bg:#fff;--fg:#1c2128;--dim:#5b6570;--line:#dde2e7;--well:#f5f7f9;
    --red:#c4232f;--green:#18793a;--amber:#8f6200;--mark:#ffd9dc}
    @media (prefers-color-scheme:dark){:root{--bg:#12161c;--fg:#e4e9ef;--dim:#96a1ad;--line:#2c343e;--well:#1a2028;
    --red:#ff7d78;--green:#55c878;--amber:#e2b044;--mark:#6b2429}}
    *{box-sizing:border-box}
    body{font:14px/1.5 system-ui,sans-serif;background:var(--bg);color:var(--fg);max-width:1040px;margin:0 auto;
    padding:24px;overflow-wrap:anywhere}
    h1{font-size:24px;margin:0 0 14px}h2{font-size:17px;margin:26px 0 6px}h2 small{color:var(--dim);font-weight:400}
    .failed{color:var(--red)}.passed{color:var(--green)}.warnings,.skipped{color:var(--amber)}.dim,ul{color:var(--dim)}
    .tiles{display:flex;gap:10px;flex-wrap:wrap}
    .tiles div{flex:1 1 110px;border:1px solid var(--line);border-radius:8px;padding:8px 14px}
    .tiles b{display:block;font-size:24px;line-height:1.2}
    ul{padding-left:18px;margin:14px 0}p{margin:6px 0}
    input,button{font:inherit;color:inherit;background:var(--well);border:1px solid var(--line);border-radius:8px;
    padding:7px 12px}
    input{width:100%;position:sticky;top:6px}button{margin-top:8px;cursor:pointer}
    .row{border-top:1px solid var(--line);padding:6px 0}.head,details>p,pre{margin-left:16px}
    summary{cursor:pointer}summary::marker{color:var(--dim)}
    code,pre{font:12.5px/1.5 ui-monospace,Menlo,Consolas,monospace}code{font-weight:700}
    pre{background:var(--well);border-radius:6px;padding:7px 10px;margin-block:4px;overflow-x:auto}
    mark{background:var(--mark);color:inherit;border-radius:3px;padding:1px 2px}
    .bar{display:inline-block;width:120px;height:8px;border-radius:4px;background:var(--line);margin-right:6px;
    overflow:hidden}
    .bar span{display:block;height:100%;background:var(--green)}
    """
}
