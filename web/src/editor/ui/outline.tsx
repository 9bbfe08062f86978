import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Editor } from "../editor";
import { textOr } from "../format";
import type { Thing } from "../project";
import { LIST_NAMES, labelOf } from "../things";
import { Icon, LIST_ICONS } from "./icons";

const ROW_PIXELS = 26;
const ROWS_DRAWN = 70;

/** The list of the open file's things. Only the rows that are in view are drawn. */
export function Outline({ editor }: { editor: Editor }): JSX.Element {
  const { selection, project } = editor;
  const [[search, setSearch], [top, setTop], list] = [useState(""), useState(0), useRef<HTMLDivElement>(null)];
  const [ids, { things }] = [selection.ids.value, selection.doc];
  const rows = useMemo(() => {
    const [words, byList] = [
      search.toLowerCase().split(/\s+/).filter(Boolean),
      new Map(Object.keys(LIST_NAMES).map((it) => [it, [] as Thing[]])),
    ];
    for (const thing of things.values()) {
      const text =
        words.length > 0
          ? [labelOf(thing), LIST_NAMES[thing.list], thing.value.group, thing.value.tags, thing.value.model]
              .join()
              .toLowerCase()
          : "";
      if (words.every((word) => text.includes(word))) byList.get(thing.list)?.push(thing);
    }
    return ([] as Thing[]).concat(...byList.values());
  }, [things, search, project.revision.value]);
  useEffect(() => {
    const [box, at] = [list.current, ids.size === 1 ? rows.findIndex(({ id }) => ids.has(id)) * ROW_PIXELS : -1];
    if (box && at >= 0 && (at < box.scrollTop || at + ROW_PIXELS > box.scrollTop + box.clientHeight))
      box.scrollTop = at - box.clientHeight / 2;
  }, [ids]);
  const choose = (thing: Thing, { shiftKey, ctrlKey, metaKey }: MouseEvent): void => {
    const ends = [rows.indexOf(thing), rows.findIndex(({ id }) => ids.has(id))];
    if (editor.tool.value !== editor.selecting) editor.useTool(editor.selecting);
    if (shiftKey && ends[1] >= 0)
      selection.set(rows.slice(Math.min(...ends), Math.max(...ends) + 1).map(({ id }) => id));
    else if (ctrlKey || metaKey) selection.toggle([thing.id]);
    else selection.set([thing.id]);
  };
  const first = Math.max(Math.floor(top / ROW_PIXELS) - 5, 0);
  const row = (thing: Thing, at: number): JSX.Element => (
    <button
      key={thing.id}
      type="button"
      aria-pressed={ids.has(thing.id)}
      style={{ top: `${(first + at) * ROW_PIXELS}px` }}
      onClick={(event) => choose(thing, event)}
      onDblClick={() => editor.focus()}
    >
      <Icon name={LIST_ICONS[thing.list]} />
      <span>{labelOf(thing)}</span>
      <small>
        {textOr(thing.value.group) || (labelOf(thing) === LIST_NAMES[thing.list] ? "" : LIST_NAMES[thing.list])}
      </small>
      {thing.value.locked === true && <Icon name="lock" />}
    </button>
  );
  return (
    <nav id="outline" aria-label="Outline">
      <input
        type="search"
        placeholder={things.size > 1 ? `Search ${things.size.toLocaleString()} things` : "Search"}
        aria-label="Search the outline"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      <div ref={list} class="scrolls" onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}>
        <div style={{ height: `${rows.length * ROW_PIXELS}px` }}>{rows.slice(first, first + ROWS_DRAWN).map(row)}</div>
      </div>
    </nav>
  );
}
