/** A file's object URL is kept for this long, so that the browser has begun to read it. */
const KEPT_MS = 60_000;

/** Gives the user a file to save. */
export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function saveExport(data: { name: string }): void {
  saveFile(new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }), `${data.name}.json`);
}
