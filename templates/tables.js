// On a phone, a table that is too wide becomes a list of its rows. One that must still scroll is a
// tab stop with a name, so that keys can scroll it.
(() => {
  "use strict";
  const words = (element) => element.textContent.replace(/\s+/g, " ").trim();

  function nameOf(box) {
    const caption = box.closest(".table")?.querySelector(".caption");
    const own = box.querySelector("p");
    if (caption || own) return [caption, own].filter(Boolean).map(words).join(" ");
    const precedes = (heading) => heading.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING;
    const heading = [...document.querySelectorAll("h1, h2, h3")].findLast(precedes);
    return `${words(heading)}: ${[...box.querySelector("tr").cells].map(words).join(", ")}`;
  }

  const isTooWide = (box) => box.scrollWidth > box.clientWidth;

  function mark(box) {
    if (box.matches(".scroll") && isTooWide(box)) box.parentNode.classList.add("stacks");
    const scrolls = isTooWide(box);
    const attributes = { tabindex: 0, role: "group", "aria-label": scrolls && nameOf(box) };
    for (const [name, value] of Object.entries(attributes)) {
      if (scrolls) box.setAttribute(name, value);
      else box.removeAttribute(name);
    }
  }

  for (const table of document.querySelectorAll(".scroll > table, .confusion > table")) {
    const box = table.parentNode;
    const observer = new ResizeObserver(() => mark(box));
    observer.observe(box);
    observer.observe(table);
  }
})();
