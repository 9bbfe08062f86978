import { isolated, make } from "../hud/element";
import type { Sanction } from "./api";
import type { AdminClient } from "./client";
import { aside, button, fill, name, row, when } from "./widgets";

/** Each ban and mute, with all that it covers. */
export function showSanctions(sanctions: Sanction[], client: AdminClient): void {
  fill("sanctions", sanctions, ({ kind, id, browsers, address, until, ...it }) => {
    const places = [
      ...(browsers > 0
        ? [`the guests of ${browsers === 1 ? "the browser" : `${browsers} browsers`} that they used`]
        : []),
      ...(address ? [`everyone at ${address}`] : []),
    ];
    const covered = it.also.map((other) =>
      make(
        "p",
        { className: "row covered" },
        make("span", {}, "It has also landed on ", name(other.name)),
        button("Free", () => client.act({ action: "free", who: other.id, kind, of: id })),
      ),
    );
    const freed = it.freed.map((other) => other.name).join(", ");
    const buttons = [button(kind === "ban" ? "Unban" : "Unmute", () => client.act({ action: `un${kind}`, who: id }))];
    if (places.length > 0)
      buttons.push(button("Free all others", () => client.act({ action: "narrow", who: id, kind })));
    return row([
      name(it.name),
      kind === "ban" ? " is banned" : " is muted",
      aside(it.reason),
      make("small", {}, until ? `Until ${when(until)}` : "Until lifted"),
      make("small", {}, `It covers their account${places.length > 0 ? `, and ${places.join(" and ")}` : " alone"}.`),
      ...covered,
      freed && make("small", {}, "Freed from it: ", isolated(freed)),
      make("p", { className: "row" }, ...buttons),
    ]);
  });
}
