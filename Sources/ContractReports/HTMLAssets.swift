/// The script of the HTML report.
enum HTMLAssets {
  /// How many rows of a section are shown at first.
  static let pageSize = 50

  static let script = """
    const filter = document.getElementById("filter");
    for (const section of document.querySelectorAll("section")) {
      const list = section.querySelector(".rows"), more = section.querySelector("button"), first = [...list.children];
      let rows, limit = \(pageSize);
      const text = (html) => html.replace(/<[^>]*>/g, "").replace(/&#([0-9]+);/g, (_, code) => String.fromCharCode(code));
      const element = (row) => (row.element ??= document.createRange().createContextualFragment(row.html).firstChild);
      const show = () => {
        const words = filter.value.toLowerCase().split(" ").filter(Boolean);
        rows ??= [
          ...first.map((element) => ({ element, text: element.textContent.toLowerCase() })),
          ...section.querySelector("script").text.split("\\n").filter(Boolean).map((html) => ({ html, text: text(html).toLowerCase() })),
        ];
        const found = rows.filter((row) => words.every((word) => row.text.includes(word))), count = found.length;
        list.replaceChildren();
        for (const row of found.slice(0, limit)) list.append(element(row));
        section.querySelector("small").textContent = words.length ? count + " of " + rows.length : count;
        more.hidden = count <= limit;
      };
      filter.addEventListener("input", show);
      more.addEventListener("click", () => { limit *= 4; show(); });
    }
    """
}
