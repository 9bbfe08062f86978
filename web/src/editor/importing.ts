/** Copies files from the desktop into the world. */
import type { Editor } from "./editor";
import { KINDS_OF_FILE, stemOf } from "./files";
import { template } from "./templates";
import { Placing } from "./tools/placing";
import { confirm } from "./ui/dialogs";
import type { ScreenPoint } from "./view/viewport";

const MOST_MIB = 256;
const MOST_FILES = 2000;

/** Lists what has been dropped, with all that is in any folders. Each path keeps those folders. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<[string, File][]> {
  const [waiting, found] = [[...items].flatMap((item) => item.webkitGetAsEntry() ?? []), [] as [string, File][]];
  if (waiting.length === 0) return [...files].map((file) => [file.name, file]);
  for (const entry of waiting) {
    if (entry.name.startsWith(".") || found.length > MOST_FILES) continue;
    if (entry.isFile)
      found.push([
        entry.fullPath.slice(1),
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      ]);
    const reader = entry.isDirectory ? (entry as FileSystemDirectoryEntry).createReader() : undefined;
    for (let count = -1; reader && count !== waiting.length; ) {
      count = waiting.length;
      waiting.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
    }
  }
  return found;
}

/** If one model is dropped on the picture, it is placed at `pointer`. */
export async function importFiles(editor: Editor, dropped: [string, File][], pointer?: ScreenPoint): Promise<void> {
  const { project, files } = editor;
  if (dropped.length > MOST_FILES) return project.fail("At most 2,000 files can be brought in at once.");
  const kindOf = (name: string): string =>
    Object.entries(KINDS_OF_FILE).find(([, pattern]) => pattern.test(name))?.[0] ?? "models";
  const hasModel = dropped.some(([name]) => KINDS_OF_FILE.models.test(name));
  const models: string[] = [];
  for (const [at, [name, body]] of dropped.entries()) {
    editor.status.value = `Copying ${at + 1} of ${dropped.length}…`;
    // Pictures that come with a model stay beside it, where it looks for them.
    const folder = hasModel && kindOf(name) === "pictures" ? "models" : kindOf(name);
    const steps = name.split("/").map((step) => step.replace(/[\\:*?"<>|\p{Cc}]/gu, "_").replace(/^\.+|[. ]+$/g, ""));
    const wanted = [folder, ...steps.filter(Boolean)].join("/");
    const path = files.find("", wanted) ?? wanted;
    const upload = (replace: boolean): Promise<Response> =>
      files.fetch("file", { path, replace: String(replace) }, { method: "PUT", body });
    try {
      if (body.size > MOST_MIB << 20) throw new Error(`It is larger than ${MOST_MIB} MiB.`);
      await upload(false).catch(async (error: Error) => {
        if (error.cause !== 409) throw error;
        if (
          await confirm(
            `The world already has a different ${path}. Replacing it cannot be undone.`,
            "Replace it",
            "Keep the old one",
          )
        )
          await upload(true);
      });
      if (KINDS_OF_FILE.models.test(path)) models.push(path);
      editor.shelf.value = hasModel ? "models" : folder === "videos" ? "pictures" : folder;
    } catch (error) {
      project.fail(`${name} was not copied. ${(error as Error).message}`);
    }
  }
  editor.status.value = "";
  if (models.length !== 1) return;
  const place = (): void =>
    pointer && new Placing(editor, template(stemOf(models[0]), "prop", { model: models[0] })).drop(pointer);
  await files.model(models[0]).then(place, (error: Error) => project.fail(error.message));
}
