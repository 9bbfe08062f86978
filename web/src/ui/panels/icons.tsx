import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { ItemInfo, KindInfo, SceneInfo } from "../../scene";
import type { Icon } from "../../ui-events";

/** Resolves to the address of a picture. */
export type Paint = (subject: KindInfo | ItemInfo) => Promise<string>;

/** The pictures that stand for the world's kinds and items. Each is drawn from its model when it is first shown. */
export class Icons {
  private readonly source = signal<{ info: SceneInfo; paint: Paint | undefined }>();
  private readonly painted = new Map<KindInfo | ItemInfo, Signal<string | undefined>>();

  /** Without `paint`, a model's icon is the first letter of its name. */
  use(info: SceneInfo, paint: Paint | undefined): void {
    this.painted.clear();
    this.source.value = { info, paint };
  }

  find(icon: Icon): { url?: string; text?: string } {
    const { info, paint } = this.source.value ?? {};
    if ("text" in icon) return icon;
    if ("picture" in icon) return { url: info?.client.pictures[icon.picture] };
    const subject = "item" in icon ? info?.items[icon.item] : info?.kinds[icon.kind];
    if (!subject) return {};
    if (paint && !this.painted.has(subject)) {
      const picture = signal<string | undefined>("");
      this.painted.set(subject, picture);
      paint(subject).then(
        (value) => Object.assign(picture, { value }),
        () => Object.assign(picture, { value: undefined }),
      );
    }
    const url = this.painted.get(subject)?.value;
    return url === undefined ? { text: [...("id" in subject ? subject.id : subject.name)][0].toUpperCase() } : { url };
  }

  /** For a screen reader, where there is no label. */
  nameOf(icon: Icon): string {
    const info = this.source.value?.info;
    if ("item" in icon) return info?.items[icon.item]?.name ?? "";
    if ("kind" in icon) return info?.kinds[icon.kind]?.id ?? "";
    return "text" in icon ? icon.text : icon.picture;
  }
}

export function IconView({ icons, icon }: { icons: Icons; icon: Icon }): JSX.Element {
  const { url, text } = icons.find(icon);
  return (
    <span class="icon" aria-hidden="true">
      {url ? <img src={url} alt="" draggable={false} /> : text}
    </span>
  );
}
