// The explorer looks rules up in the record. It computes no count of its own.
(() => {
  "use strict";
  const part = (name) => document.getElementById(`explore-${name}`);
  const stored = (name) => JSON.parse(document.getElementById(`rocreport-${name}`).textContent);
  const record = stored("record");
  const strokes = stored("strokes");
  const [datasets, criterion, slider, plot] = ["dataset", "criterion", "slider", "plot"].map(part);
  const SIDE = 300;
  const count = (number) => number.toLocaleString("en-US");
  const dataset = () => record.datasets[datasets.value];
  const keyOf = (model) => part("legend").children[record.models.indexOf(model)];
  const stops = () =>
    record.frontiers.find((f) => f.dataset === dataset().name)[`${criterion.value}_stops`];

  // Rounding never shows a false 0% or 100%, nor a rate on the wrong side of its target.
  function percent(cases, total, target = 0) {
    const rate = cases / total;
    for (let digits = 1; ; digits++) {
      const text = (100 * rate).toFixed(digits);
      const fair = (mark) => rate === mark || (text - 100 * mark) * (rate - mark) > 0;
      if (digits > 14 || [0, 1, target].every(fair)) return `${text}%`;
    }
  }

  function draw(tag, attributes, text = "", parent = plot) {
    const node = document.createElementNS(plot.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  }

  function lineStyle(model, width) {
    const [colour, dashes] = strokes[record.models.indexOf(model)];
    const pattern = dashes.map((length) => 2 * length).join(" ") || "none";
    return { fill: "none", stroke: colour, "stroke-dasharray": pattern, "stroke-width": width };
  }

  function drawAxes() {
    const label = { fill: "#56606d", "text-anchor": "middle" };
    for (let step = 0; step <= 4; step++) {
      const at = (SIDE * step) / 4;
      draw("path", { d: `M${at} 0V${SIDE}M0 ${at}H${SIDE}`, stroke: "#e9ecef" });
      draw("text", { ...label, x: at, y: SIDE + 17 }, `${25 * step}%`);
      draw("text", { ...label, x: -7, y: SIDE - at + 4, "text-anchor": "end" }, `${25 * step}%`);
    }
    draw("path", { d: `M0 ${SIDE}L${SIDE} 0`, stroke: "#8a939f", "stroke-dasharray": "3 3" });
    draw("text", { y: -13, fill: "#1c2430", "font-weight": "bold" }, datasets.selectedOptions[0].text);
    draw("text", { ...label, x: SIDE / 2, y: SIDE + 36 }, "False positive rate (FPR)");
    const upright = `translate(-39 ${SIDE / 2}) rotate(-90)`;
    draw("text", { ...label, transform: upright }, "True positive rate (TPR)");
  }

  function drawCurves(stop) {
    const { name } = dataset();
    const { tp: caught, fp: alarms, fn, tn } = stop.point.weighted ?? stop.point;
    const place = (fp, tp) => [(SIDE * fp) / (alarms + tn), SIDE * (1 - tp / (caught + fn))];
    const [leader] = stop.models;
    plot.replaceChildren();
    drawAxes();
    if (criterion.value === "tpr") {
      const d = `M0 ${SIDE * (1 - stop.target)}H${SIDE}`;
      draw("path", { d, stroke: "#1c2430", "stroke-width": 0.8 });
    }
    // The leader is drawn last, over the others.
    for (const model of [...record.models.filter((other) => other !== leader), leader]) {
      const { curve } = record.results.find((r) => r.dataset === name && r.model === model && !r.subgroup);
      const points = (curve.weighted_fp ?? curve.fp).map((fp, i) => place(fp, (curve.weighted_tp ?? curve.tp)[i])).join(" ");
      draw("polyline", { points, ...lineStyle(model, model === leader ? 2.4 : 1.1) });
      keyOf(model).classList.toggle("leads", stop.models.includes(model));
    }
    const [cx, cy] = place(alarms, caught);
    const fill = lineStyle(leader).stroke;
    draw("circle", { id: "explore-point", cx, cy, r: 5.5, fill, stroke: "#fff", "stroke-width": 1.5 });
  }

  function describe(stop) {
    const { rule, threshold, tp, fp } = stop.point;
    const { positives, negatives } = dataset();
    const [leader, ...tied] = stop.models.map((model) => `“${keyOf(model).textContent}”`);
    const level = tied.length ? `, level with ${tied.join(", ")},` : "";
    const choice = {
      flag_none: "nothing beats flagging none, which",
      flag_all: "nothing beats flagging every case, which",
      at_least: `${leader} leads${level} at score\u00a0≥\u00a0${threshold}. It`,
      at_most: `${leader} leads${level} at score\u00a0≤\u00a0${threshold}. It`,
    }[rule];
    const isTpr = criterion.value === "tpr";
    const { prevalence } = record.settings;
    const basis = !isTpr && prevalence ? `, with cost projected to prevalence ${prevalence}` : "";
    const totals = stop.point.weighted ?? stop.point;
    const [rows, weighted] = stop.point.weighted ? ["rows of ", "weighted "] : ["", ""];
    return (
      `On ${datasets.selectedOptions[0].dataset.phrase}${basis}, ${choice} catches ${count(tp)} of ` +
      `${count(positives)} ${rows}positives (${weighted}${percent(totals.tp, totals.tp + totals.fn, isTpr ? stop.target : 0)}) and ` +
      `flags ${count(fp)} of ${count(negatives)} ${rows}negatives (${weighted}${percent(totals.fp, totals.fp + totals.tn)}).`
    );
  }

  function show() {
    const stop = stops()[slider.value];
    const target =
      criterion.value === "tpr"
        ? `TPR ≥ ${Number((100 * stop.target).toPrecision(12))}%`
        : `Alpha = ${Number(stop.target.toPrecision(6))}`;
    part("target").textContent = target;
    slider.setAttribute("aria-valuetext", target);
    part("answer").textContent = describe(stop);
    for (const cell of ["tp", "fp", "fn", "tn"]) part(cell).textContent = count(stop.point[cell]) + (stop.point.weighted ? " rows" : "");
    drawCurves(stop);
  }

  // The slider starts at the report's own target for the criterion, if it has one.
  function reset() {
    const [kind, usual] = criterion.value === "tpr" ? ["min_tpr", 0.9] : ["alpha", 1];
    const target = record.rankings.find((r) => r.criterion === kind)?.target ?? usual;
    slider.max = stops().length - 1;
    slider.value = stops().findIndex((stop) => stop.target === target);
    show();
  }

  for (const model of record.models) {
    draw("path", { d: "M0 0H30", ...lineStyle(model, 2) }, "", keyOf(model).firstChild);
  }
  criterion.addEventListener("change", reset);
  datasets.addEventListener("change", show);
  slider.addEventListener("input", show);
  reset();
  document.getElementById("explore").hidden = part("link").hidden = false;
})();
