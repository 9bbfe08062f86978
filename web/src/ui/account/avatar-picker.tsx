import type { JSX } from "preact";
import type { AvatarInfo } from "../../scene";
import { t } from "../../words/words";

/** The server writes the world's avatars into the page, so that they show before any map has loaded. */
export function listAvatars(): AvatarInfo[] {
  return JSON.parse(document.body.dataset.avatars ?? "[]");
}

/** A form's `avatar` field. It is empty unless there is a choice to make. */
export function AvatarPicker({ avatars, usual }: { avatars: AvatarInfo[]; usual: string | null }): JSX.Element {
  const chosen = avatars.find(({ id }) => id === usual) ?? avatars[0];
  return (
    <fieldset id="avatars" aria-label={t("Your avatar")}>
      {avatars.length > 1 &&
        avatars.map(({ id, label, picture, tint }) => (
          <label key={id}>
            <input type="radio" name="avatar" value={id} defaultChecked={id === chosen.id} />
            {picture ? <img src={picture} alt="" /> : <i style={{ background: tint && `rgb(${tint.join(" ")})` }} />}
            <bdi>{t(label)}</bdi>
          </label>
        ))}
    </fieldset>
  );
}
