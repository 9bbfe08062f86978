/** Handlers that hear of every entity of a kind, or of every entity or area that has a tag. */
import type { Cancel } from "holm";
import { choice, fold } from "./checks";
import { Listeners } from "./jobs";
import { catalogue, KIND_NAMES } from "./native";

/** A kind's index, or a folded tag. */
export type Subject = number | string;

const FOLDED_KINDS = KIND_NAMES.map(fold);

export function subjectOf(name: unknown): Subject {
  const names = [...KIND_NAMES, ...catalogue.tags];
  const index = choice(name, catalogue.tags.length > 0 ? "kind or tag" : "kind", names);
  return index < KIND_NAMES.length ? index : fold(names[index]);
}

export class SubjectListeners<Values extends unknown[]> {
  readonly #bySubject = new Map<Subject, Listeners<Values>>();

  add(subject: Subject, handler: (...values: Values) => unknown): Cancel {
    const listeners = this.#bySubject.get(subject) ?? new Listeners();
    this.#bySubject.set(subject, listeners);
    return listeners.add(handler);
  }

  emit({ kindIndex, tags }: { kindIndex?: number; tags: readonly string[] }, values: Values): void {
    if (this.#bySubject.size === 0) return;
    // A word that names both a kind and a tag stands for the kind, and for whatever has the tag.
    const subjects = new Set<Subject | undefined>([kindIndex]);
    for (const tag of tags.map(fold)) subjects.add(tag).add(FOLDED_KINDS.indexOf(tag));
    for (const subject of subjects) if (subject !== undefined) this.#bySubject.get(subject)?.emit(values);
  }
}
