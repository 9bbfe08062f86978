const PLACEHOLDER = /\{([A-Za-z]+)\}/;
/** Placeholders with these names hold what players wrote, which is never translated. */
const AS_WRITTEN = /^(name|text)/;
/** How deep a placeholder's text may itself be made of placeholders. */
const MOST_DEPTH = 4;
const MOST_REMEMBERED = 2000;

interface Pattern {
  /** The text before, between and after the placeholders. */
  literals: string[];
  names: string[];
  translation: string;
}

/** Translations by their original text, which may have placeholders such as `{name}`. */
export class Phrasebook {
  private readonly exact = new Map<string, string>();
  private readonly patterns: Pattern[] = [];
  private readonly remembered = new Map<string, string>();

  constructor(texts: Record<string, string> = {}) {
    for (const [original, translation] of Object.entries(texts)) {
      const parts = original.split(PLACEHOLDER);
      const [literals, names] = [0, 1].map((side) => parts.filter((_, at) => at % 2 === side));
      if (names.length === 0) this.exact.set(original, translation);
      else this.patterns.push({ literals, names, translation });
    }
    this.patterns.sort((a, b) => b.literals.join("").length - a.literals.join("").length);
  }

  /** A text that it does not know stays as it is. */
  translate(text: string, depth = 0): string {
    const known = this.exact.get(text) ?? this.remembered.get(text);
    if (known !== undefined || this.patterns.length === 0 || depth === MOST_DEPTH) return known ?? text;
    let result = text;
    for (const { literals, names, translation } of this.patterns) {
      const values = match(text, literals);
      if (!values) continue;
      const fill = (part: string, at: number): string => {
        const value = values[names.indexOf(part)] ?? "";
        return at % 2 === 0 ? part : AS_WRITTEN.test(part) ? value : this.translate(value, depth + 1);
      };
      result = translation.split(PLACEHOLDER).map(fill).join("");
      break;
    }
    if (this.remembered.size === MOST_REMEMBERED) this.remembered.clear();
    if (depth === 0) this.remembered.set(text, result);
    return result;
  }
}

/** Returns the text between the literals, matching each literal where it first fits. It never backtracks, so no text is slow. */
function match(text: string, literals: string[]): string[] | undefined {
  const [first, last] = [literals[0], literals[literals.length - 1]];
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const [values, end] = [[] as string[], text.length - last.length];
  let from = first.length;
  for (const literal of literals.slice(1, -1)) {
    const at = text.indexOf(literal, from + 1);
    if (at < 0) return undefined;
    values.push(text.slice(from, at));
    from = at + literal.length;
  }
  return from < end ? [...values, text.slice(from, end)] : undefined;
}
