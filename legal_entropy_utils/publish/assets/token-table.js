// Every token table on the page: filter as the reader types, and sort by a click on a heading.
document.querySelectorAll(".token-table:not([data-ready])").forEach((widget) => {
  widget.dataset.ready = "";
  const SHOWN = 15;
  const rows = JSON.parse(widget.querySelector("script").textContent);
  const search = widget.querySelector("input");
  const headings = [...widget.querySelectorAll("thead th")];
  const formats = [String, (n) => n.toLocaleString("en"), (n) => n.toFixed(2), (n) => n.toFixed(2), String];
  const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll(" ", "_");

  function draw() {
    const query = folded(search.value.trim());
    const found = rows.filter((row) => folded(row[0]).includes(query));
    const body = widget.querySelector("tbody");
    body.replaceChildren();
    for (const row of found.slice(0, SHOWN)) {
      const line = body.insertRow();
      row.forEach((value, column) => {
        const cell = line.insertCell();
        cell.textContent = formats[column](value);
        cell.className = headings[column].className;
      });
    }
    widget.querySelector("[role=status]").textContent =
      `Showing ${Math.min(SHOWN, found.length)} of ${found.length.toLocaleString("en")} matching tokens.`;
  }

  headings.forEach((heading, column) =>
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows.sort((a, b) => sign * ((a[column] > b[column]) - (a[column] < b[column])));
      draw();
    }),
  );
  search.addEventListener("input", draw);
  draw();
});
