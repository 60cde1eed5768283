// A PDF's pages, each drawn by pdf.js while it is near the screen.

import * as pdfjs from "../vendor/pdfjs/pdf.min.mjs";

const vendored = (path) => new URL(`../vendor/pdfjs/${path}`, import.meta.url).href;
pdfjs.GlobalWorkerOptions.workerSrc = vendored("pdf.worker.min.mjs");
const WIDEST = 920; // px, before any zoom
const MOST_PIXELS = 16e6; // of one canvas, on a phone

// One page. Its `viewport` is at scale 1, and places on it are shares of its width and height.
class Sheet {
  constructor(number, size) {
    this.number = number;
    this.element = Object.assign(document.createElement("section"), { className: "pdf-page" });
    this.element.ariaLabel = `Page ${number}`;
    this.element.sheet = this;
    this.resize(size);
  }

  resize({ width, height }) {
    this.element.style.setProperty("--width", width);
    this.element.style.setProperty("--height", height);
  }

  async load(pdf) {
    this.page ??= await pdf.getPage(this.number);
    this.resize((this.viewport = this.page.getViewport({ scale: 1 })));
  }

  async draw(pdf, scale) {
    if (this.scale === scale) return;
    this.scale = scale;
    await this.load(pdf);
    const sharpest = Math.sqrt(MOST_PIXELS / (this.viewport.width * this.viewport.height));
    const viewport = this.page.getViewport({ scale: Math.min(scale * devicePixelRatio, sharpest) });
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: viewport.width, height: viewport.height });
    await this.page.render({ canvas, viewport }).promise;
    if (this.scale !== scale) return;
    this.element.querySelector("canvas")?.remove();
    this.element.prepend(canvas);
    if (this.text) return;
    this.text = Object.assign(document.createElement("div"), { className: "textLayer" });
    this.element.append(this.text);
    const textContentSource = this.page.streamTextContent();
    const layer = { textContentSource, container: this.text, viewport: this.page.getViewport({ scale }) };
    await new pdfjs.TextLayer(layer).render();
  }

  forget() {
    this.scale = null;
    this.element.querySelector("canvas")?.remove();
  }

  // A rectangle on the screen, in the PDF's own points.
  toPoints({ left, top, right, bottom }) {
    const box = this.element.getBoundingClientRect();
    const scale = this.viewport.width / box.width;
    const point = (x, y) => this.viewport.convertToPdfPoint((x - box.left) * scale, (y - box.top) * scale);
    return [...point(left, bottom), ...point(right, top)];
  }

  // Lays an element over a rectangle that is given in the PDF's points.
  place(element, [x0, y0, x1, y1]) {
    const { width, height } = this.viewport;
    const [a, b] = this.viewport.convertToViewportPoint(x0, y0);
    const [c, d] = this.viewport.convertToViewportPoint(x1, y1);
    Object.assign(element.style, {
      left: `${(100 * Math.min(a, c)) / width}%`,
      top: `${(100 * Math.min(b, d)) / height}%`,
      width: `${(100 * Math.abs(c - a)) / width}%`,
      height: `${(100 * Math.abs(d - b)) / height}%`,
    });
    this.element.append(element);
  }
}

export async function openPages(address, holder) {
  const pdf = await pdfjs.getDocument({
    url: address,
    cMapUrl: vendored("cmaps/"),
    standardFontDataUrl: vendored("standard_fonts/"),
    wasmUrl: vendored("wasm/"),
    verbosity: pdfjs.VerbosityLevel.ERRORS,
  }).promise;
  const size = (await pdf.getPage(1)).getViewport({ scale: 1 });
  const sheets = Array.from({ length: pdf.numPages }, (_, at) => new Sheet(at + 1, size));
  const near = new Set();
  let [zoom, scale] = [1, 0];

  function rescale(factor = 1) {
    zoom = Math.min(Math.max(zoom * factor, 0.4), 5);
    const before = scale;
    const [x, y] = [holder.scrollLeft + holder.clientWidth / 2, holder.scrollTop];
    scale = (zoom * Math.min(holder.clientWidth - 16, WIDEST)) / size.width;
    holder.style.setProperty("--total-scale-factor", scale);
    if (before) holder.scrollTo((x * scale) / before - holder.clientWidth / 2, (y * scale) / before);
    for (const sheet of near) sheet.draw(pdf, scale);
  }

  function track(entries) {
    for (const { target, isIntersecting } of entries) {
      near[isIntersecting ? "add" : "delete"](target.sheet);
      if (isIntersecting) target.sheet.draw(pdf, scale);
      else target.sheet.forget();
    }
  }

  holder.replaceChildren(...sheets.map((sheet) => sheet.element));
  rescale();
  const observer = new IntersectionObserver(track, { root: holder, rootMargin: "100% 0px" });
  for (const sheet of sheets) observer.observe(sheet.element);
  addEventListener("resize", () => rescale());

  // The page with this number, or the nearest, once its size is known.
  async function sheet(number) {
    const found = sheets[Math.min(Math.max(number || 1, 1), sheets.length) - 1];
    await found.load(pdf);
    return found;
  }
  return { sheets, sheet, zoom: rescale };
}
