// Wiring the controls.

function toggled(button) {
  button.ariaPressed = `${button.ariaPressed !== "true"}`;
  return button.ariaPressed === "true";
}

byId("search").oninput = (event) => search(event.target.value);
byId("search").onkeydown = (event) => event.key === "Enter" && state.selected?.size && pin([...state.selected][0]);
byId("colour").append(...content.colourings.map(({ name }, place) => new Option(shortened(name, 60) || "(none)", place)));
byId("colour").onchange = (event) => colourBy(event.target.value);
byId("colour-switch").hidden = content.colourings.length < 2;
byId("lasso").onclick = (event) => (canvas.style.cursor = toggled(event.target) ? "crosshair" : "");
byId("names").hidden = !content.captions.length;
byId("names").onclick = (event) => {
  state.showsNames = toggled(event.target);
  repaint();
};
for (const [id, action] of Object.entries({ reset, copy, download, clear: clearAll })) byId(id).onclick = action;
for (const [name, meaning] of content.explanations) byId("meanings").append(element("dt", {}, name), element("dd", {}, meaning));

showAll();
showLegend();
new ResizeObserver(() => {
  fitToCanvas();
  repaint();
}).observe(canvas);
