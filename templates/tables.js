// A table that is too wide for its box becomes a list of its rows. One that must still scroll is a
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
    if (box.matches(".scroll")) {
      const { classList } = box.parentNode;
      classList.remove("too-wide");
      classList.toggle("too-wide", isTooWide(box));
    }
    const scrolls = isTooWide(box);
    const attributes = { tabindex: 0, role: "group", "aria-label": scrolls && nameOf(box) };
    for (const [name, value] of Object.entries(attributes)) {
      if (scrolls) box.setAttribute(name, value);
      else box.removeAttribute(name);
    }
  }

  const markAll = () => document.querySelectorAll(".scroll, .confusion").forEach(mark);
  addEventListener("resize", markAll);
  addEventListener("load", markAll);
  markAll();
})();
