// The browser's half of the drawing pad. `value` is a list of strokes, each a list of [x, y]
// points from 0 to 1, measured from the top left.

const PIXELS = 400;
const SHORTEST = 0.025; // no digit has a dot, so a mark smaller than this is only a click

function isClick([[x0, y0], ...points]) {
  return points.every(([x, y]) => Math.hypot(x - x0, y - y0) < SHORTEST);
}

function render({ model, el }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
  canvas.className = "labkit-pad";
  canvas.setAttribute("aria-label", "Drawing pad: draw a digit here");
  // Without touch-action, a finger would scroll the page.
  canvas.style.cssText = `width: 14em; height: 14em; background: white; border: 1px solid grey;
    cursor: crosshair; touch-action: none`;
  const clear = Object.assign(document.createElement("button"), { textContent: "Clear" });
  clear.className = "jupyter-button";
  const row = document.createElement("div");
  row.style.cssText = `display: flex; align-items: end; gap: 0.5em;
    font-size: var(--jp-widgets-font-size)`;
  row.append(canvas, clear);
  el.append(row);

  const pen = canvas.getContext("2d");
  Object.assign(pen, { lineWidth: PIXELS / 14, lineCap: "round", lineJoin: "round" });
  let stroke = []; // the one being drawn
  let pointer = null; // who draws it: a second finger is ignored
  let showsExample = true;

  function paint() {
    pen.clearRect(0, 0, PIXELS, PIXELS);
    for (const points of [...model.get("value"), stroke].filter((each) => each.length)) {
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x * PIXELS, y * PIXELS);
      pen.stroke();
    }
  }

  function send(strokes) {
    showsExample = false;
    model.set("value", strokes);
    model.save_changes();
  }

  function extend(event) {
    if (event.pointerId !== pointer) return;
    const box = canvas.getBoundingClientRect();
    const point = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    stroke.push(point.map((share) => Math.min(1, Math.max(0, share))));
    if (showsExample && !isClick(stroke)) send([]);
    paint();
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button !== 0) return;
    pointer = event.pointerId;
    canvas.setPointerCapture(pointer); // so that a stroke which leaves the pad still ends
    extend(event);
  });
  canvas.addEventListener("pointermove", extend);
  canvas.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    const finished = stroke;
    stroke = [];
    if (!isClick(finished)) send([...model.get("value"), finished]);
    paint();
  });
  clear.addEventListener("click", () => send([]));
  model.on("change:value", paint);
  paint();
}

export default { render };
