import { computed, signal } from "@preact/signals";
import { type Table, textOr } from "./format";
import type { Doc, Project, Thing } from "./project";

/** Which file is open, which of its things are selected, and how those look while they are dragged. */
export class Selection {
  readonly file = signal("");
  readonly ids = signal<ReadonlySet<string>>(new Set());
  readonly previews = signal<ReadonlyMap<string, Thing>>(new Map());
  readonly things = computed((): Thing[] => {
    this.project.revision.value;
    return [...this.ids.value].flatMap((id) => this.doc.things.get(id) ?? []);
  });

  /** The map that was open before this file. */
  lastMap = "";

  constructor(private readonly project: Project) {}

  get doc(): Doc {
    return this.project.doc(this.file.value);
  }

  get isInPrefab(): boolean {
    return /^prefabs\//i.test(this.file.value);
  }

  open(file: string): void {
    this.set([]);
    if (!this.isInPrefab && file !== this.file.value) this.lastMap = this.file.value;
    this.file.value = file;
  }

  set(ids: Iterable<string>): void {
    this.ids.value = new Set(ids);
  }

  /** Removes them if all are selected, and otherwise adds them. */
  toggle(ids: string[]): void {
    const [own, given] = [this.ids.value, new Set(ids)];
    this.set(ids.every((id) => own.has(id)) ? [...own].filter((id) => !given.has(id)) : [...own, ...ids]);
  }

  withGroups(things: Thing[]): string[] {
    const groups = new Set(things.map(({ value }) => textOr(value.group)).filter(Boolean));
    const mates =
      groups.size === 0 ? [] : [...this.doc.things.values()].filter(({ value }) => groups.has(textOr(value.group)));
    return [...new Set([...things, ...mates].map(({ id }) => id))];
  }

  preview(changes: [Thing, Table][]): void {
    if (changes.length + this.previews.peek().size === 0) return;
    this.previews.value = new Map(changes.map(([thing, value]) => [thing.id, { ...thing, value }]));
  }
}
