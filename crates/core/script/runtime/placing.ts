import type * as api from "holm";
import { number, optional, options, refuse } from "./checks";
import { newKey } from "./elements";
import { kindIndex } from "./entity";
import type { Fitted } from "./generated/calls";
import { isAllowed, type Placing, snapPoint, snapYaw } from "./ghost";
import { ask } from "./native";
import { areaIndices } from "./places";
import type { Player } from "./player";
import { Wait } from "./promises";
import type { AreaOutline, Point } from "./ui-events";

/** The page knows where its player is a little before the server does. */
const REACH_SLACK_METRES = 2;

/** The one thing that a player may be placing. */
export class Placer {
  #open: { placing: Placing; wait: Wait<api.Placement | undefined> } | undefined;

  constructor(private readonly player: Player) {}

  start(name: string, given: api.PlaceOptions | undefined): Promise<api.Placement | undefined> {
    const { grid = 0, turn = 90, yaw = 0, area, reach = 20 } = options(given, "grid", "turn", "yaw", "area", "reach");
    const kind = kindIndex(name);
    const outline = (it: object): AreaOutline =>
      ask({ outline: areaIndices.get(it) ?? refuse("`area`", "an area", it) });
    const placing: Placing = {
      type: "placing",
      key: newKey(),
      kind,
      size: ask<Fitted>({ fit: { kind, at: this.player.position, yaw: 0 } }).size,
      grid: number(grid, "`grid`", 0, 1000),
      turn: number(turn, "`turn`", 0, 360),
      yaw: number(yaw, "`yaw`") % 360,
      reach: number(reach, "`reach`", 0, 500),
      area: optional(area, outline),
    };
    if (this.player.isSpectator) return Promise.resolve(undefined);
    this.player.screen.keep("placing", placing);
    this.end();
    const wait = Wait.ofHandler<api.Placement | undefined>(true);
    this.#open = { placing, wait };
    wait.onEnd = () => this.#open?.wait === wait && this.stop();
    return wait.promise;
  }

  /** Without numbers, the player has given up. Returns whether the key was that of this placing. */
  hear(key: number, numbers: number[]): boolean {
    const { placing, wait } = this.#open ?? {};
    if (!placing || !wait || placing.key !== key) return false;
    if (numbers.length !== 4 || !numbers.every(Number.isFinite)) {
      this.stop();
      return true;
    }
    const { player } = this;
    const [at, yaw] = [snapPoint(placing, numbers as unknown as Point), snapYaw(placing, numbers[3] % 360)];
    const { position, fits } = ask<Fitted>({ fit: { kind: placing.kind, at, yaw, player: player.live() } });
    const rules = { ...placing, reach: placing.reach + REACH_SLACK_METRES };
    // It ends in this very job, so that no other handler can fill the place before the waiting one goes on.
    if (fits && isAllowed(rules, position, yaw, player.position)) wait.succeed({ position, yaw });
    else player.screen.toast("That does not fit there.");
    return true;
  }

  stop(): void {
    if (this.#open && this.player.exists) this.player.screen.keep("placing", undefined);
    this.end();
  }

  end(): void {
    const wait = this.#open?.wait;
    this.#open = undefined;
    wait?.succeedSoon(undefined, this.player);
  }
}
