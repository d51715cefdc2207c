/// The script of the HTML report.
enum HTMLAssets {
  /// How many rows of a section are shown at first.
  static let pageSize = 50

  static let script = """
    const filter = document.getElementById("filter");
    for (const section of document.querySelectorAll("section")) {
      const rows = [...section.querySelectorAll(".row")], more = section.querySelector("button");
      let texts, limit = \(pageSize);
      const show = () => {
        const words = filter.value.toLowerCase().split(" ").filter(Boolean);
        texts ??= rows.map((row) => row.textContent.toLowerCase());
        let count = 0;
        rows.forEach((row, index) => {
          const hidden = !words.every((word) => texts[index].includes(word)) || ++count > limit;
          if (row.hidden !== hidden) row.hidden = hidden;
        });
        section.querySelector("small").textContent = words.length ? count + " of " + rows.length : count;
        more.hidden = count <= limit;
      };
      filter.addEventListener("input", show);
      more.addEventListener("click", () => { limit *= 4; show(); });
    }
    """
}
