// Pan, zoom, labels and highlighting for the graph that the server has laid out.
const svg = document.querySelector(".graph");
const frame = svg.viewBox.baseVal;
const whole = { x: frame.x, y: frame.y, width: frame.width, height: frame.height };
const nodes = [...svg.querySelectorAll("a")];
const edges = [...svg.querySelectorAll("line")];
const labels = [...svg.querySelectorAll("text")];
const unit = () => 1 / svg.getScreenCTM().a;
const overlap = (a, b) => Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;
const dots = [...svg.querySelectorAll("circle")].map(({ cx, cy, r }) => (
  { x: cx.baseVal.value, y: cy.baseVal.value, halfWidth: r.baseVal.value, halfHeight: r.baseVal.value / 2 }
));
const leading = 6; // the first labels show even where they cover a dot

// Labels keep their size on screen. One that would cover a dot, or the label of a more important page, waits for a closer look.
function placeLabels(wanted = () => true) {
  const size = unit();
  svg.style.setProperty("--unit", size);
  const shown = [];
  labels.forEach((label, i) => {
    const box = { x: dots[i].x, y: label.getAttribute("y") - 4 * size, halfWidth: (label.textContent.length * 3.2 + 4) * size, halfHeight: 7 * size };
    const fits = wanted(i) && !shown.some((other) => overlap(box, other))
      && (shown.length < leading || !dots.some((dot, j) => j !== i && wanted(j) && overlap(box, dot)));
    label.classList.toggle("crowded", !fits);
    if (fits) shown.push(box);
  });
}

function zoom(factor, at = { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 }) {
  const width = Math.min(Math.max(frame.width / factor, whole.width / 12), whole.width * 1.5);
  const scale = width / frame.width;
  Object.assign(frame, { x: at.x - (at.x - frame.x) * scale, y: at.y - (at.y - frame.y) * scale, width, height: frame.height * scale });
  placeLabels();
}

function pan(right, down) {
  frame.x += right * unit();
  frame.y += down * unit();
}

function fit() {
  Object.assign(frame, whole);
  placeLabels();
}

function trace(event) {
  const index = nodes.indexOf(event.target.closest("a"));
  const near = new Set([index]);
  for (const edge of edges) {
    const ends = [+edge.dataset.from, +edge.dataset.to];
    if (edge.classList.toggle("near", ends.includes(index))) ends.forEach((end) => near.add(end));
  }
  nodes.forEach((node, i) => node.classList.toggle("near", near.has(i)));
  svg.classList.toggle("tracing", index >= 0);
  placeLabels((i) => index < 0 || near.has(i));
  labels[index]?.classList.remove("crowded");
}

const keys = {
  "+": () => zoom(1.4), "=": () => zoom(1.4), "-": () => zoom(1 / 1.4), 0: fit,
  ArrowLeft: () => pan(-60, 0), ArrowRight: () => pan(60, 0), ArrowUp: () => pan(0, -60), ArrowDown: () => pan(0, 60),
};
svg.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", keys[button.dataset.key]);

svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 400), new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse()));
}, { passive: false });
svg.addEventListener("pointermove", (event) => {
  if (event.buttons === 1 && event.isPrimary) pan(-event.movementX, -event.movementY);
});
svg.addEventListener("pointerover", trace);
svg.addEventListener("focusin", trace);
svg.addEventListener("pointerleave", trace);
new ResizeObserver(() => svg.clientWidth && placeLabels()).observe(svg);
