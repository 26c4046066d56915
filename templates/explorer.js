// The explorer looks its answers up, and draws the record's curves. It computes no count.
(() => {
  "use strict";
  const part = (name) => document.getElementById(`explore-${name}`);
  const stored = (name) => JSON.parse(document.getElementById(`rocreport-${name}`).textContent);
  const record = stored("record");
  const { criteria, steps, strokes } = stored("explorer");
  const [datasets, criterion, slider, plot] = ["dataset", "criterion", "slider", "plot"].map(part);
  const keys = [...part("legend").children];
  const SIDE = 300;
  const place = (fpr, tpr) => [SIDE * fpr, SIDE * (1 - tpr)];
  // Each criterion keeps its own place on the slider.
  const places = criteria.map(({ start }) => start);

  function draw(tag, attributes, text = "", parent = plot) {
    const node = document.createElementNS(plot.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  }

  function lineStyle(model, width) {
    const [colour, dashes] = strokes[model];
    const pattern = dashes.map((length) => 2 * length).join(" ") || "none";
    return { fill: "none", stroke: colour, "stroke-dasharray": pattern, "stroke-width": width };
  }

  function drawAxes() {
    const label = { fill: "#56606d", "text-anchor": "middle" };
    // Its own paper, because a browser that forces dark colours changes the page but not this ink.
    const { x, y, width, height } = plot.viewBox.baseVal;
    draw("rect", { x, y, width, height, fill: "#fff" });
    for (let step = 0; step <= 4; step++) {
      const at = (SIDE * step) / 4;
      draw("path", { d: `M${at} 0V${SIDE}M0 ${at}H${SIDE}`, stroke: "#e9ecef" });
      draw("text", { ...label, x: at, y: SIDE + 17 }, `${25 * step}%`);
      draw("text", { ...label, x: -7, y: SIDE - at + 4, "text-anchor": "end" }, `${25 * step}%`);
    }
    draw("path", { d: `M0 ${SIDE}L${SIDE} 0`, stroke: "#8a939f", "stroke-dasharray": "3 3" });
    draw("text", { y: -13, fill: "#1c2430", "font-weight": "bold" }, datasets.selectedOptions[0].text);
    draw("text", { ...label, x: SIDE / 2, y: SIDE + 36 }, plot.dataset.x);
    const upright = `translate(-39 ${SIDE / 2}) rotate(-90)`;
    draw("text", { ...label, transform: upright }, plot.dataset.y);
  }

  function drawCurves({ target, at, leaders }, guide) {
    const { name } = record.datasets[datasets.selectedIndex];
    const [leader] = leaders;
    plot.replaceChildren();
    drawAxes();
    const [x, y] = place(target, target);
    const d = { tpr: `M0 ${y}H${SIDE}`, fpr: `M${x} 0V${SIDE}` }[guide];
    if (d) draw("path", { d, stroke: "#1c2430", "stroke-width": 0.8 });
    // The leader is drawn last, over the others.
    for (const model of [...[...keys.keys()].filter((other) => other !== leader), leader]) {
      const own = (r) => r.dataset === name && r.model === record.models[model] && !r.subgroup;
      const { curve } = record.results.find(own);
      const [tp, fp] = [curve.weighted_tp ?? curve.tp, curve.weighted_fp ?? curve.fp];
      // No threshold reaches the middle of a large tie, so such a curve goes across and then up.
      const heights = (i) => (steps[datasets.selectedIndex][model] && i ? [tp[i - 1], tp[i]] : [tp[i]]);
      const corners = (alarms, i) => heights(i).map((caught) => place(alarms / fp.at(-1), caught / tp.at(-1)));
      const points = fp.flatMap(corners).join(" ");
      draw("polyline", { points, ...lineStyle(model, leaders.includes(model) ? 2.4 : 1.1) });
      keys[model].classList.toggle("leads", leaders.includes(model));
    }
    const [cx, cy] = place(...at);
    const fill = lineStyle(leader).stroke;
    draw("circle", { id: "explore-point", cx, cy, r: 5.5, fill, stroke: "#fff", "stroke-width": 1.5 });
  }

  function show() {
    const { answers, guide } = criteria[criterion.selectedIndex];
    const stops = answers[datasets.selectedIndex];
    const answer = stops[places[criterion.selectedIndex]];
    Object.assign(slider, { max: stops.length - 1, hidden: stops.length === 1 });
    slider.value = places[criterion.selectedIndex];
    slider.setAttribute("aria-valuetext", answer.label);
    part("target").textContent = answer.label;
    part("answer").textContent = answer.text;
    ["tp", "fn", "fp", "tn"].forEach((cell, i) => (part(cell).textContent = answer.cells[i]));
    drawCurves(answer, guide);
  }

  keys.forEach((key, model) => draw("path", { d: "M0 0H30", ...lineStyle(model, 2) }, "", key.firstChild));
  for (const list of [criterion, datasets]) list.addEventListener("change", show);
  slider.addEventListener("input", () => {
    places[criterion.selectedIndex] = Number(slider.value);
    show();
  });
  // After Back, a browser may have put the lists as they were without an event.
  addEventListener("pageshow", show);
  show();
  document.getElementById("explore").hidden = part("link").hidden = false;
})();
