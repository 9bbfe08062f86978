/** What a new thing of each sort starts as. */
import { plainName, unusedName } from "./commands";
import type { Editor } from "./editor";
import { stemOf } from "./files";
import { type Table, tableOr, textOr } from "./format";
import { setOp } from "./project";
import type { Template } from "./tools/placing";

export function template(label: string, list: string, value: Table): Template {
  return { label, list, value: () => value };
}

export function boxTemplate({ viewport }: Editor): Template {
  return template("a box", "box", { size: viewport.land.isSideView ? [2, 2] : [2, 2, 2] });
}

/** Those that need no file. */
export function basicTemplates({ project, selection, viewport }: Editor): Record<string, Template> {
  const maps = project.filesIn("maps");
  const to = stemOf(
    [selection.lastMap, ...maps].find((file) => maps.includes(file) && file !== selection.file.value) ?? maps[0] ?? "",
  );
  const { isSideView } = viewport.land;
  return {
    Light: template("a light", "light", {}),
    Spot: template("a spotlight", "light", { angle: 60, intensity: 30 }),
    Area: template("an area", "area", { name: "area", radius: 3 }),
    Portal: template("a portal", "portal", { to }),
    ...(selection.isInPrefab ? {} : { Sign: template("a sign", "sign", { text: "Hello" }) }),
    ...(selection.isInPrefab
      ? {}
      : { Platform: template("a platform", "platform", { size: isSideView ? [3, 0.5] : [3, 0.5, 3] }) }),
    ...(isSideView ? { Ledge: template("a ledge", "ledge", { width: 3 }) } : {}),
  };
}

/** It also names the file among the world's sounds, if need be. */
export function soundTemplate({ project, files }: Editor, file: string): Template {
  const known = (): string | undefined =>
    Object.entries(tableOr(project.world.sounds)).find(([, path]) => files.find("", textOr(path)) === file)?.[0];
  const name = (): string => known() ?? unusedName(plainName(stemOf(file)), Object.keys(tableOr(project.world.sounds)));
  return {
    label: "a sound",
    list: "ambience",
    value: () => ({ sound: name() }),
    ops: () => (known() ? [] : [setOp(project.worldFile, null, ["sounds", name()], file)]),
  };
}
