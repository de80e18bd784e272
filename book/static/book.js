// What the pages need on a phone and on paper. They read without it.
addEventListener("DOMContentLoaded", () => {
  "use strict";

  // The search page has no article.
  const article = document.querySelector("article") ?? document.body;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A link to a solution, or to anything in one, opens it.
  function reveal(hash) {
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    const details = target?.closest("details.solution");
    if (!details) return;
    details.open = true;
    target.scrollIntoView();
  }
  reveal(location.hash);
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    if (!link) return;
    reveal(link.hash);
    // The theme leaves its drawers open over the text.
    for (const drawer of document.querySelectorAll("input.sidebar-toggle")) {
      if (!drawer.id.includes("primary")) drawer.checked = false;
    }
  });

  const solutions = [...article.querySelectorAll("details.solution")];
  if (solutions.length) {
    const button = make("button", { className: "all-solutions", textContent: "Open all solutions" });
    const allOpen = () => solutions.every(({ open }) => open);
    button.onclick = () => {
      const open = !allOpen();
      for (const solution of solutions) solution.open = open;
    };
    for (const solution of solutions) {
      solution.ontoggle = () => (button.textContent = `${allOpen() ? "Close" : "Open"} all solutions`);
    }
    article.querySelector("section.exercise").before(button);
  }

  for (const link of article.querySelectorAll("a.enlarge")) {
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const dialog = document.body.appendChild(make("dialog", { className: "enlarged" }));
      const { src, alt } = link.querySelector("img");
      dialog.append(make("button", { textContent: "Close" }), make("img", { src, alt }));
      dialog.onclick = () => dialog.close();
      // The figure is a step in the history, so that Back closes it and stays in the chapter.
      history.pushState({ enlarged: true }, "");
      addEventListener("popstate", () => dialog.close(), { once: true });
      dialog.onclose = () => {
        dialog.remove();
        if (history.state?.enlarged) history.back();
      };
      dialog.showModal();
    };
  }

  // Phones draw no scroll bars, so say where there is more to see.
  const cues = new Map();
  const watcher = new ResizeObserver(() => requestAnimationFrame(showCues));
  function showCues() {
    // An equation first shrinks to fit, as far as it stays legible.
    for (const box of article.querySelectorAll("div.math:has(mjx-container)")) {
      box.style.fontSize = "";
      const share = box.clientWidth / box.scrollWidth;
      if (share < 1) box.style.fontSize = `${Math.max(0.65, share - 0.02)}em`;
    }
    const wide = [...cues.keys()].filter((box) => box.scrollWidth > box.clientWidth + 1);
    for (const [box, cue] of cues) cue.hidden = !wide.includes(box);
    for (const box of wide) box.tabIndex = 0;
  }
  for (const box of article.querySelectorAll("div.math, .table-scroll, table.table, .highlight > pre, .text_html:has(> div > table.dataframe)")) {
    const cue = make("p", { className: "scroll-cue", hidden: true, textContent: "Scroll sideways \u2192" });
    (box.closest(".highlight")?.parentElement ?? box).before(cue);
    cues.set(box, cue);
    watcher.observe(box);
  }
  addEventListener("load", () => window.MathJax?.startup?.promise.then(() => document.fonts.ready).then(showCues));

  // Sphinx's search knows the glossary only as a whole, so its hit carries the query to the entry.
  const results = document.getElementById("search-results");
  const asked = new URLSearchParams(location.search);
  if (results) {
    new MutationObserver(() => {
      for (const link of results.querySelectorAll("a[href$='glossary.html']")) {
        link.search = new URLSearchParams({ term: asked.get("q") });
      }
    }).observe(results, { childList: true, subtree: true });
  } else if (asked.has("term") && !location.hash) {
    const words = (text) => text.toLowerCase().replace(/[^\p{L}\d]+/gu, " ").trim().replace(/s$/, "");
    const term = words(asked.get("term"));
    const names = [...article.querySelectorAll("p > span[id] + strong")];
    const found =
      names.find((name) => words(name.textContent) === term) ??
      names.find((name) => words(name.textContent).includes(term)) ??
      names.find((name) => words(name.parentElement.textContent).includes(term));
    if (found) location.replace(`#${found.previousElementSibling.id}`);
  }

  // Browsers print no backgrounds, so the dark theme's text would be pale on white.
  const page = document.documentElement.dataset;
  let onScreen;
  function forPaper(printing) {
    if (printing) onScreen ??= page.theme;
    page.theme = printing ? "light" : (onScreen ?? page.theme);
    if (!printing) onScreen = undefined;
  }
  addEventListener("beforeprint", () => forPaper(true));
  addEventListener("afterprint", () => forPaper(false));
  matchMedia("print").addEventListener("change", ({ matches }) => forPaper(matches));
});
