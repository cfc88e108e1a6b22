// Wiring the controls.

function toggled(button) {
  button.ariaPressed = `${button.ariaPressed !== "true"}`;
  return button.ariaPressed === "true";
}

byId("search").oninput = (event) => search(event.target.value);
byId("search").addEventListener("keydown", ({ key }) => {
  if (key === "Enter") pin(selectedPoints()[0] ?? null);
});
const offered = content.columns.filter(({ name, kind, texts }) => name === content.colour || (kind !== "texts" && texts.length > 2));
const colourNames = [...new Set([content.colour, ...offered.map(({ name }) => name)])];
byId("colour").append(...colourNames.map((name) => new Option(shortened(name, 60) || "(none)", name)));
byId("colour").onchange = (event) => colourBy(event.target.value);
byId("colour-switch").hidden = colourNames.length < 2;
byId("lasso").onclick = (event) => (canvas.style.cursor = toggled(event.target) ? "crosshair" : "");
byId("names").hidden = !content.anchors.length;
byId("names").onclick = (event) => {
  state.showsNames = toggled(event.target);
  repaint();
};
for (const [id, action] of Object.entries({ reset, copy, download, clear: clearAll, save: savePicture })) byId(id).onclick = action;
for (const { name, meaning } of content.columns.filter((column) => column.meaning)) byId("meanings").append(element("dt", {}, name), element("dd", {}, meaning));

showAll();
colourBy(content.colour);
new ResizeObserver(() => {
  fitToCanvas();
  repaint();
}).observe(canvas);
