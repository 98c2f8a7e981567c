// Handing the viewer a file.

/** A PNG has twice the picture's size, but no side longer than every browser can draw. */
const PNG_SCALE = 2;
const PNG_SIDE = 4096;

async function png(svg: string): Promise<Blob | null> {
  const [image, canvas] = [new Image(), document.createElement("canvas")];
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const scale = Math.min(PNG_SCALE, PNG_SIDE / Math.max(image.width, image.height));
  [canvas.width, canvas.height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
  const context = canvas.getContext("2d");
  if (!context) return null;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export async function save(name: string, text: string): Promise<void> {
  const [file, link] = [name.endsWith(".png") ? await png(text) : new Blob([text]), document.createElement("a")];
  if (!file) return;
  [link.href, link.download] = [URL.createObjectURL(file), name];
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
