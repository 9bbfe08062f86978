import type * as api from "holm/test";
import { choice, number, options, refuse, text } from "../../../core/script/runtime/checks";
import type { Point } from "../../../core/script/runtime/ui-events";
import { catalogue, request } from "./bridge";
import { Refusal, until, wait } from "./clock";
import type { ClientRequest, PlayerData, Sight } from "./generated/messages";
import { Seen } from "./seen";
import { findControl } from "./test-panels";
import type { TestScreen } from "./test-screen";

/** The time allowed beyond the round trip: the client's lead, the wait for a snapshot, and the delay in drawing others. */
const ANSWER_SECONDS = 0.3;
/** As in the page. */
const LEAST_REPEAT_SECONDS = 0.05;
const WALK_SECONDS = 300;
const DRIVE_SECONDS = 120;

/** What has reached one client. */
export interface Link {
  index: number;
  latency: number;
  screen: TestScreen;
  map: string;
  /** How often they have come into a map, and how often they have been moved in any way. */
  visits: number;
  placings: number;
  isLoading: boolean;
  disconnect?: string;
  hasLeft?: boolean;
}

export class TestPlayer extends Seen implements api.TestPlayer {
  readonly screen: TestScreen;
  readonly #link: Link;
  readonly #seen = new Map<string, Seen>();
  readonly #holds = new Map<number, object>();
  /** Counts the changes of controls, so that a walk ends when anything else takes them. */
  #steerings = 0;
  #record: PlayerData | null = null;

  constructor(link: Link) {
    super(link.index, request({ testClient: [link.index, { see: null }] }));
    this.#link = link;
    this.screen = link.screen;
  }

  override get kind(): "player" {
    return "player";
  }

  get account(): string {
    return this.#ask().account;
  }

  get map(): string {
    return this.#link.map;
  }

  get instance(): number {
    return this.#ask().instance;
  }

  get data(): object {
    return JSON.parse(this.#ask().data);
  }

  get party(): { members: string[]; data: object } {
    const members = this.screen.all("party")[0]?.members.map((member) => member.name) ?? [];
    return { members, data: JSON.parse(this.#ask().partyData) };
  }

  get post(): "deck" | "helm" | "guns" | "seat" | undefined {
    return this.sight().post ?? undefined;
  }

  get corrections(): number {
    return this.sight().corrections;
  }

  get carrier(): api.Seen | undefined {
    const { carrier } = this.sight();
    const cached = this.#seen.get(`${this.#link.visits} ${carrier}`);
    return carrier === null ? undefined : (cached ?? this.entities().find((it) => it.id === carrier));
  }

  entities<K extends string>(kind?: K): api.Seen<K>[] {
    const only =
      kind === undefined
        ? null
        : choice(
            kind,
            "kind",
            catalogue.kinds.map((it) => it.id),
          );
    return this.#do<Sight[]>({ list: only }).map((sight) => {
      const key = `${this.#link.visits} ${sight.id}`;
      if (!this.#seen.has(key)) this.#seen.set(key, new Seen(this.client, sight, this.#link.visits));
      return this.#seen.get(key) as never;
    });
  }

  area(name: string): Point {
    const names = catalogue.maps[this.map];
    return this.#do({ area: choice(name, `area in ${this.map} called`, names) });
  }

  portal(to: string): Point {
    const maps = Object.keys(catalogue.maps);
    return this.#do({ portal: maps[choice(to, "map", maps)] });
  }

  async walkTo(goal: api.Goal, given?: { run?: boolean; within?: number }): Promise<void> {
    const { run = false, within = goal instanceof Seen ? 1.5 : 0.5 } = options(given, "run", "within");
    const [link, placings, reach] = [this.#link, this.#link.placings, number(within, "`within`", 0)];
    const where = (): string => `${this.name} is at ${rounded(this.position)}, bound for ${rounded(this.#point(goal))}`;
    this.steer();
    const walk = this.#steerings;
    const step = (): boolean => {
      if (this.#steerings !== walk) return true;
      if (link.placings !== placings || link.isLoading) return !link.isLoading;
      if (goal instanceof Seen && !goal.exists) return true;
      const state = this.#do({ stride: { goal: this.#point(goal), run, within: reach } });
      if (state === "stuck") throw new Refusal(`there is no way on foot: ${where()}`);
      return state === "there";
    };
    await until(step, WALK_SECONDS, () => `still walking after ${WALK_SECONDS} s: ${where()}`).finally(
      () => this.#steerings === walk && this.steer(),
    );
    await this.#answered();
    await until(() => !link.isLoading, WALK_SECONDS, String);
  }

  async driveTo(goal: api.Goal, given?: { within?: number }): Promise<void> {
    const [within, drive] = [number(options(given, "within").within ?? 4, "`within`", 0), ++this.#steerings];
    const step = (): boolean => {
      if (this.#steerings !== drive) return true;
      const metres = this.#do<number | null>({ drive: this.#point(goal) });
      if (metres === null) throw new Refusal(`${this.name} is not driving a vehicle`);
      return metres <= within;
    };
    const where = (): string => `${this.name} is at ${rounded(this.position)}, bound for ${rounded(this.#point(goal))}`;
    await until(step, DRIVE_SECONDS, () => `still driving after ${DRIVE_SECONDS} s: ${where()}`);
  }

  steer(given?: { forward?: number; right?: number; lift?: number; run?: boolean }): void {
    const { forward = 0, right = 0, lift = 0, run = false } = options(given, "forward", "right", "lift", "run");
    const stick = { forward: number(forward, "`forward`", -1, 1), right: number(right, "`right`", -1, 1) };
    this.#steerings++;
    this.#do({ steer: { ...stick, lift: number(lift, "`lift`", -1, 1), run } });
  }

  lookAt(goal: api.Goal): void {
    this.#do({ lookAt: this.#middle(goal) });
  }

  pointAt(goal?: api.Goal): void {
    this.#do({ pointAt: goal === undefined ? null : this.#middle(goal) });
  }

  aimAt(goal: api.Goal): boolean {
    const [x, y, z] = this.#point(goal);
    const [lift, course] =
      goal instanceof Seen ? [Math.min(goal.sight().height, 3) / 2, goal.velocity] : [0, [0, 0, 0] as const];
    return this.#do({ aimAt: [[x, y + lift, z], course] });
  }

  fire(): void {
    this.#do("fire");
  }

  jump(): void {
    this.#do("jump");
  }

  dash(): void {
    this.#do("dash");
  }

  press(action: string): Promise<void> {
    this.#do({ press: choice(action, "action", catalogue.actions) });
    return this.release(action);
  }

  hold(action: string): Promise<void> {
    const [index, hold] = [choice(action, "action", catalogue.actions), { visit: this.#link.visits }];
    const repeat = async (cooldown: number): Promise<void> => {
      await wait(Math.max(cooldown, LEAST_REPEAT_SECONDS));
      if (this.#holds.get(index) !== hold || this.#link.hasLeft || this.#link.visits !== hold.visit) return;
      this.#do({ press: index });
      void repeat(cooldown);
    };
    this.#holds.set(index, hold);
    if (catalogue.repeats[index] !== null) void repeat(catalogue.repeats[index]);
    return this.#send({ press: index });
  }

  release(action: string): Promise<void> {
    const index = choice(action, "action", catalogue.actions);
    this.#holds.delete(index);
    return this.#send({ release: index });
  }

  click(label: string, where?: api.Whereabouts): Promise<void> {
    const { part, turn } = findControl(this.screen.all("panel"), "button", label, where);
    if (part.key === undefined) throw new Error(`the button ${label} is disabled`);
    return this.#reply(part.key, turn);
  }

  type(label: string, typed: string, where?: api.Whereabouts): Promise<void> {
    const { part, turn } = findControl(this.screen.all("panel"), "field", label, where);
    text(typed, "what is typed", part.maxLength);
    for (const { key } of [part.change ?? [], part.submit ?? []].flat())
      this.#do({ reply: { key, turn, numbers: [], text: typed } });
    return this.#answered();
  }

  slide(label: string, value: number, where?: api.Whereabouts): Promise<void> {
    const { part, turn } = findControl(this.screen.all("panel"), "slider", label, where);
    return this.#reply(part.key, turn, [number(value, "the value", part.min, part.max)]);
  }

  closePanel(name: string): Promise<void> {
    const panels = this.screen.all("panel");
    const names = panels.map((it) => it.name);
    const { close, turn } = panels[choice(name, "open panel", names)];
    if (!close) throw new Error(`a player cannot close the panel ${name}`);
    return this.#reply(close.key, turn);
  }

  useSlot(slot: number): Promise<void> {
    const [hotbar] = this.screen.all("hotbar");
    const button = hotbar?.slots[number(slot, "the slot", 1, 10) - 1];
    if (button?.type !== "button" || button.key === undefined)
      throw new Error(`slot ${slot} of the hotbar is empty or disabled`);
    return this.#reply(button.key, hotbar.turn);
  }

  place(goal?: api.Goal, given?: { yaw?: number }): Promise<void> {
    const [placing] = this.screen.all("placing");
    if (!placing) throw new Error(`${this.name} is not placing anything`);
    const yaw = number(options(given, "yaw").yaw ?? placing.yaw, "`yaw`");
    return this.#reply(placing.key, 0, goal === undefined ? [] : [...this.#point(goal), yaw]);
  }

  interact(): Promise<void> {
    return this.#send("interact");
  }

  choose(wanted?: string): Promise<void> {
    const { dialogue } = this.screen;
    if (!dialogue) throw new Error(`${this.name} has no dialogue open`);
    return this.#send({
      answer: [dialogue.id, wanted === undefined ? null : choice(wanted, "choice", dialogue.choices)],
    });
  }

  say(line: string): Promise<void> {
    return this.#send({ say: text(line, "a line") });
  }

  talk(to: "nearby" | "party" = "nearby"): Promise<void> {
    return this.#send({ speak: choice(to, "channel", ["nearby", "party"]) === 1 });
  }

  stopTalking(): Promise<void> {
    return this.#send({ speak: null });
  }

  get hearing(): Record<string, number> {
    return this.#do("hearing");
  }

  send(name: string, message: unknown): Promise<void> {
    return this.#send({ custom: [text(name, "a message's name"), JSON.stringify(message) ?? "null"] });
  }

  async joinParty(friend: api.TestPlayer): Promise<void> {
    await this.#send({ joinParty: codeOf(friend) });
    await until(() => !this.#link.isLoading, WALK_SECONDS, String);
    await this.#answered();
  }

  leave(): Promise<void> {
    return this.#go("leave");
  }

  loseConnection(): Promise<void> {
    return this.#go("loseConnection");
  }

  #go(how: "leave" | "loseConnection"): Promise<void> {
    this.#ask();
    this.#link.hasLeft = true;
    return this.#send(how);
  }

  /** Returns the player's data. While they are between maps or once they have gone, it is the last that was known. */
  #ask(): PlayerData {
    this.#record = request<PlayerData | null>({ playerRecord: this.name }) ?? this.#record;
    return this.#record as PlayerData;
  }

  #point(goal: unknown): Point {
    if (goal instanceof Seen) return goal.position;
    const isPlace = Array.isArray(goal) && [2, 3].includes(goal.length) && goal.every(Number.isFinite);
    if (!isPlace) refuse("a goal", "[x, z], [x, y, z] or an entity", goal);
    return goal.length === 3 ? (goal as unknown as Point) : this.#do({ ground: goal });
  }

  #middle(goal: api.Goal): Point {
    const target =
      goal instanceof TestPlayer ? (this.entities("player").find((it) => it.name === goal.name) ?? goal) : goal;
    const [x, y, z] = this.#point(target);
    return [x, y + (target instanceof Seen ? target.sight().height * 0.6 : 0), z];
  }

  #reply(key: number, turn: number, numbers: number[] = []): Promise<void> {
    return this.#send({ reply: { key, turn, numbers, text: "" } });
  }

  #do<Answer>(action: ClientRequest): Answer {
    return request({ testClient: [this.client, action] });
  }

  #send(action: ClientRequest): Promise<void> {
    this.#do(action);
    return this.#answered();
  }

  #answered(): Promise<void> {
    return wait(this.#link.latency + ANSWER_SECONDS);
  }
}

export function codeOf(friend: unknown): string {
  return friend instanceof TestPlayer ? friend.screen.all("party")[0].code : refuse("a friend", "a player", friend);
}

function rounded(point: Point): string {
  return `[${point.map((part) => part.toFixed(1)).join(", ")}]`;
}
