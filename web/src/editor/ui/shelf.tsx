import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Editor } from "../editor";
import { stemOf } from "../files";
import { tableOr } from "../format";
import { importFiles } from "../importing";
import { basicTemplates, soundTemplate, template } from "../templates";
import { isBox } from "../things";
import { Placing, type Template } from "../tools/placing";
import { Icon, type IconName, LIST_ICONS } from "./icons";
import { Problems } from "./problems";

const TABS = {
  models: "Models",
  basics: "Basics",
  kinds: "Kinds",
  prefabs: "Prefabs",
  pictures: "Pictures",
  sounds: "Sounds",
  scripts: "Scripts",
};
const EMPTY: Record<string, string> = {
  prefabs: "Select several things, and choose Save as prefab.",
  kinds: "A kind is a character or a thing that moves. Point at a model, and choose Kind.",
};
const MOST_CARDS = 300;

/** What the author is dragging out of the shelf. */
export const dragged: { template?: Template } = {};

type Thumbnail = { url?: string; isCharacter?: boolean };
const thumbnails = new Map<string, Promise<Thumbnail>>();
let lastThumbnail: Promise<unknown> = Promise.resolve();

export function Shelf({ editor }: { editor: Editor }): JSX.Element {
  const { project, shelf } = editor;
  const [search, setSearch] = useState("");
  const problems = project.problems.value;
  const tab = (name: string, label: ComponentChildren): JSX.Element => (
    <button
      key={name}
      type="button"
      aria-pressed={shelf.value === name}
      onClick={() => Object.assign(shelf, { value: name })}
    >
      {label}
    </button>
  );
  const choose = async (input: HTMLInputElement): Promise<void> => {
    await importFiles(
      editor,
      [...(input.files ?? [])].map((file) => [file.name, file]),
    );
    input.value = "";
  };
  const cards = cardsOf(editor).filter(({ label }) => label.toLowerCase().includes(search.toLowerCase()));
  return (
    <section id="shelf" aria-label="Shelf">
      <div class="tabs">
        {Object.entries(TABS).map(([name, label]) => tab(name, label))}
        {tab(
          "problems",
          <>
            Problems
            {problems.length > 0 && (
              <b class={problems.some((it) => !it.isWarning) ? "error" : "warning"}>{problems.length}</b>
            )}
          </>,
        )}
        <input
          type="search"
          placeholder="Search"
          aria-label="Search the shelf"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <label class="button">
          Import…
          <input type="file" multiple onChange={({ currentTarget }) => choose(currentTarget)} />
        </label>
      </div>
      {shelf.value === "problems" ? (
        <Problems editor={editor} />
      ) : (
        <div class="cards scrolls">
          {cards.slice(0, MOST_CARDS).map((card) => (
            <Card key={`${shelf.value} ${card.file ?? ""} ${card.label}`} editor={editor} card={card} />
          ))}
          {cards.length === 0 && (
            <p>
              {search ? "Nothing here has that name." : (EMPTY[shelf.value] ?? "Drop files here from your desktop.")}
            </p>
          )}
          {cards.length > MOST_CARDS && <p>Search to find the other {cards.length - MOST_CARDS}.</p>}
        </div>
      )}
    </section>
  );
}

interface CardInfo {
  label: string;
  icon: IconName;
  /** The model or the picture that it shows. */
  file?: string;
  template?: Template;
  /** What a click does, if there is nothing to place. */
  use?: () => unknown;
  actions?: (thumbnail: Thumbnail) => [string, () => void][];
}

function cardsOf(editor: Editor): CardInfo[] {
  const { files, project, commands, selection } = editor;
  project.revision.value;
  const inspectKind = (name: string): void => {
    selection.set([]);
    editor.useTool(editor.selecting);
    editor.inspected.value = `kind:${name}`;
  };
  const ofModel = (file: string): CardInfo => ({
    ...{ label: stemOf(file), icon: "box", file, template: template(stemOf(file), "prop", { model: file }) },
    actions: ({ isCharacter }) => [
      ...(isCharacter ? [["Player", () => commands.makePlayer(file)] as [string, () => void]] : []),
      ["Kind", () => [inspectKind(commands.makeKind(file)), Object.assign(editor.shelf, { value: "kinds" })]],
      [
        "Scatter",
        () =>
          editor.useTool(new Placing(editor, template("a scatter", "scatter", { model: file, count: 20, radius: 12 }))),
      ],
    ],
  });
  const ofPicture = (file: string): CardInfo => ({
    ...{ label: stemOf(file), icon: "sign", file, template: template("a picture", "sign", { picture: file }) },
    actions: () =>
      selection.things.value.length > 0 && selection.things.value.every(isBox)
        ? [["Texture", () => commands.setKey("Set texture", "texture", file)]]
        : [],
  });
  switch (editor.shelf.value) {
    case "models":
      return withOwnLabels(files.list("models").map(ofModel));
    case "basics":
      return Object.entries(basicTemplates(editor)).map(([label, it]) => ({
        label,
        icon: LIST_ICONS[it.list],
        template: it,
      }));
    case "kinds":
      return Object.entries(tableOr(project.world.kinds)).map(([kind, value]) => ({
        ...{
          label: kind,
          icon: "person",
          file: files.find("", tableOr(value).model),
          actions: () => [["Settings", () => inspectKind(kind)]],
        },
        ...(kind === "player" ? { use: () => inspectKind(kind) } : { template: template(kind, "spawn", { kind }) }),
      }));
    case "prefabs":
      return project.filesIn("prefabs").map((file) => ({
        label: stemOf(file),
        icon: "prefab",
        template: template(stemOf(file), "prefab", { of: stemOf(file) }),
        actions: () => [["Edit", () => selection.open(file)]],
      }));
    case "pictures":
      return [
        ...files.list("pictures").map(ofPicture),
        ...files.list("videos").map(
          (video): CardInfo => ({
            label: stemOf(video),
            icon: "play",
            template: template("a video", "sign", { video }),
          }),
        ),
      ];
    case "sounds":
      return files.list("sounds").map((file) => ({
        label: stemOf(file),
        icon: "sound",
        template: soundTemplate(editor, file),
        actions: () => [["Listen", () => files.url(file).then((url) => new Audio(url).play())]],
      }));
    default:
      return [
        ...[...files.list("scripts"), project.worldFile, selection.file.value].map(
          (file): CardInfo => ({
            label: file.replace(/^.*\//, ""),
            icon: "script",
            use: () => Object.assign(editor.script, { value: { file } }),
          }),
        ),
        { label: "New script", icon: "plus", use: () => commands.newScript() },
      ];
  }
}

/** Files that differ only in their ending or their folder are labelled by their paths. */
function withOwnLabels(cards: CardInfo[]): CardInfo[] {
  const byLabel = Map.groupBy(cards, ({ label }) => label);
  return cards.map((card) =>
    byLabel.get(card.label)?.length === 1
      ? card
      : { ...card, label: card.file?.replace(/^models\//, "") ?? card.label },
  );
}

function Card({ editor, card }: { editor: Editor; card: CardInfo }): JSX.Element {
  const [[thumbnail, setThumbnail], element] = [useState<Thumbnail>({}), useRef<HTMLDivElement>(null)];
  const [{ file, label }, tool] = [card, editor.tool.value];
  const version = file && editor.files.version(file);
  useEffect(() => {
    if (!file || !version || !element.current) return;
    const make = (): Promise<Thumbnail> =>
      card.icon === "sign" ? editor.files.url(file).then((url) => ({ url })) : editor.viewport.thumbnail(file);
    // They are made one at a time, and only for cards that have come into view.
    const observer = new IntersectionObserver(([{ isIntersecting }]) => {
      if (!isIntersecting) return;
      if (!thumbnails.has(version))
        thumbnails.set(
          version,
          lastThumbnail.then(make).catch(() => ({})),
        );
      lastThumbnail = Promise.all([lastThumbnail, thumbnails.get(version)?.then(setThumbnail)]).then(() => {});
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [version]);
  const isInUse =
    tool instanceof Placing &&
    card.template?.label === tool.template.label &&
    JSON.stringify(card.template.value()) === JSON.stringify(tool.template.value());
  const use = (): unknown =>
    card.use?.() ?? (card.template && editor.useTool(isInUse ? editor.selecting : new Placing(editor, card.template)));
  return (
    <div ref={element} class="card">
      <button
        type="button"
        title={file ?? label}
        aria-pressed={isInUse}
        draggable={card.template !== undefined}
        onClick={use}
        onDragStart={() => Object.assign(dragged, { template: card.template })}
        onDragEnd={() => Object.assign(dragged, { template: undefined })}
      >
        {thumbnail.url ? <img src={thumbnail.url} alt="" draggable={false} /> : <Icon name={card.icon} />}
        <span>{label}</span>
      </button>
      <div>
        {card.actions?.(thumbnail).map(([action, act]) => (
          <button key={action} type="button" aria-label={`${action}: ${label}`} onClick={act}>
            {action}
          </button>
        ))}
      </div>
    </div>
  );
}
