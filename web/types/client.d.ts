/** For the world's client script, which runs in each player's browser. It has only types: write `import type`. */
declare module "holm/client" {
  import type { Cancel, Fields, Kind, Messages, Vector } from "holm";

  /** The script's default export is given this in each map, and after each reload. What it adds goes with the map. */
  export interface Page {
    /** The map that the player is in. */
    readonly map: string;
    /** An empty element over the whole screen, for your own HTML. Its children take clicks. */
    readonly hud: HTMLElement;
    /** All of three.js. It is undefined with `quality=none`, like `scene` and `camera`. */
    // biome-ignore lint/suspicious/noExplicitAny: its types come with npm, which authors need not have
    readonly THREE: any;
    /** The map's `THREE.Scene`. */
    // biome-ignore lint/suspicious/noExplicitAny: likewise
    readonly scene: any;
    /** The `THREE.PerspectiveCamera`, which is placed before each frame's handlers run. */
    // biome-ignore lint/suspicious/noExplicitAny: likewise
    readonly camera: any;
    /** The player, as `window.holm.me()` gives them. */
    me(): Figure<"player"> | undefined;
    /** Everything else in view, as `window.holm.entities()` gives it. */
    entities(): Figure[];
    /** The address of one of the `[client.pictures]`. */
    picture(name: string): string;
    /** The address of one of the `[client.files]`, for `fetch` or an element. */
    file(name: string): string;
    /** Loads a new `THREE.Object3D`: one of the `[client.models]` with its `animations`, or a still copy of an item or a kind. It is undefined with `quality=none`. */
    // biome-ignore lint/suspicious/noExplicitAny: as for `THREE`
    model(name: string): Promise<any>;
    /** The `THREE.Group` of an entity in view, which moves, turns and scales with it, and is freed when it leaves the view. With `replace`, only what you add to that is drawn. */
    // biome-ignore lint/suspicious/noExplicitAny: likewise
    object(id: number, options?: { replace?: boolean }): any;
    /** Sends one of the world's `[messages]` to the server, which checks its shape. */
    send<N extends keyof Messages>(name: N, message: Messages[N]): void;
    /** The server script has sent a message. */
    onMessage<N extends keyof Messages>(name: N, handler: (message: Messages[N]) => unknown): Cancel;
    /** A frame is about to be drawn, so many seconds after the last. */
    onFrame(handler: (seconds: number) => unknown): Cancel;
    /** The map is being left. Stop your own timers here. */
    onLeave(handler: () => unknown): Cancel;
  }

  /** The most useful keys of an entity in `window.holm`. */
  export interface Figure<K extends Kind = Kind> {
    /** As in the server script. */
    id: number;
    /** Its kind's name. */
    kind: K;
    /** Empty for most that are not players. */
    name: string;
    /** Of its feet. */
    position: Vector;
    /** In radians. */
    yaw: number;
    /** Those that this player may know. */
    fields: Fields<K>;
    /** Undefined if its kind has none. */
    health: number | undefined;
  }
}
