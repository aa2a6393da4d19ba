// What a picture needs of the browser: its room, and a copy of itself for a slide.

const MARGIN = 28;
const SHARPNESS = 2;

/**
 * In pixels at the usual size of text, so that a picture grows with the text on a wall screen.
 * @param {Element} room
 */
export function widthOf(room) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  return Math.max(240, Math.floor((room.clientWidth * 16) / rem));
}

/**
 * Paints the shapes again, since an SVG file would lose the page's font and colours.
 * @type {(room: Element, title: string, caption: string, note: string, source: string) => Promise<Blob | null>}
 */
export function paint(room, title, caption, note, source) {
  const svg = /** @type {SVGSVGElement} */ (room.querySelector("svg"));
  const { width, height } = svg.viewBox.baseVal;
  const { color, backgroundColor, fontFamily } = getComputedStyle(room.closest(".card") ?? room);
  const [top, bottom] = [caption ? 58 : 38, note ? 46 : 28];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: (width + 2 * MARGIN) * SHARPNESS,
    height: (top + height + bottom + 2 * MARGIN) * SHARPNESS,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SHARPNESS, SHARPNESS);
  pen.translate(MARGIN, MARGIN + top);

  Object.assign(pen, { fillStyle: color, font: `600 20px ${fontFamily}`, lineCap: "round", lineJoin: "round" });
  pen.fillText(title, 0, 18 - top, width);
  Object.assign(pen, { font: `13px ${fontFamily}`, globalAlpha: 0.75 });
  pen.fillText(caption, 0, 41 - top, width);
  pen.fillText(note, 0, height + 24, width);
  pen.fillText(source, 0, height + bottom, width);
  pen.globalAlpha = 1;

  for (const shape of svg.querySelectorAll("path, text")) {
    const [style, value] = [getComputedStyle(shape), (/** @type {string} */ name) => shape.getAttribute(name) ?? ""];
    pen.fillStyle = style.fill;
    if (shape.tagName === "text") {
      pen.font = `${style.fontWeight} ${value("font-size")}px ${fontFamily}`;
      pen.textAlign = style.textAnchor === "middle" ? "center" : style.textAnchor === "end" ? "right" : "left";
      pen.fillText(shape.textContent, Number(value("x")), Number(value("y")));
      continue;
    }
    const path = new Path2D(value("d"));
    if (style.fill !== "none") pen.fill(path);
    Object.assign(pen, { strokeStyle: style.stroke, lineWidth: Number(value("stroke-width")) });
    pen.setLineDash(value("stroke-dasharray").split(" ").filter(Boolean).map(Number));
    if (style.stroke !== "none") pen.stroke(path);
  }
  return new Promise((resolve) => canvas.toBlob(resolve));
}
