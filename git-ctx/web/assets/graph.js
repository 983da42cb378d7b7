// Pan, zoom, labels and highlighting for the graph that the server has laid out.
const svg = document.querySelector(".graph");
const frame = svg.viewBox.baseVal;
const whole = { x: frame.x, y: frame.y, width: frame.width, height: frame.height };
const nodes = [...svg.querySelectorAll("a")];
const edges = [...svg.querySelectorAll("line")];
const unit = () => 1 / svg.getScreenCTM().a;

// Labels keep their size on screen; where two would collide, the more linked page (the earlier node) keeps its own.
function placeLabels() {
  const size = unit();
  svg.style.setProperty("--unit", size);
  const taken = [];
  for (const node of nodes) {
    const text = node.querySelector("text");
    const label = { x: +text.getAttribute("x"), y: +text.getAttribute("y"), half: (text.textContent.length * 3.2 + 6) * size };
    const crowded = taken.some((other) => Math.abs(other.x - label.x) < other.half + label.half && Math.abs(other.y - label.y) < 22 * size);
    node.classList.toggle("crowded", crowded);
    if (!crowded) taken.push(label);
  }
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
