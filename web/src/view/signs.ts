import {
  BoxGeometry,
  CanvasTexture,
  Color,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  SRGBColorSpace,
  type Texture,
  Vector3,
  VideoTexture,
} from "three";
import { locate } from "../nodes";
import { fetchBytes } from "../retry";
import type { SceneInfo, SignInfo } from "../scene";
import { settings } from "../settings";
import type { SignChanges } from "../sign-changes";
import { reportTrouble } from "../troubles";
import { t } from "../words/words";
import { Copies } from "./copies";
import { dispose } from "./dispose";
import { plainPiece } from "./pieces";
import { paintSign } from "./sign-painter";

/** Only this many of the nearest signs are drawn, and only within so many times their own size. */
const SHOWN = { count: 32, sizes: 50 };
/** Only the nearest video is heard, and only within so many times its size. */
const HEARD_SIZES = 4;
const MOST_VIDEOS = 2;

const matrix = new Matrix4();
const THICKNESS_METRES = 0.04;

const place = new Vector3();

interface Board {
  group: Group;
  /** What it was painted from. */
  content: string;
  colour: Color;
  size: Vector3;
  video?: HTMLVideoElement;
}

/** The signs near the camera. Each is painted when it comes near, and freed when it is left behind. */
export class Signs {
  private readonly backs = new Copies([plainPiece(new BoxGeometry(), { surface: null, castsShadow: true })]);
  readonly group = new Group().add(this.backs.group);
  private readonly boards = new Map<SignInfo, Board>();

  constructor(private readonly info: SceneInfo) {}

  follow(eye: Vector3, changes?: SignChanges): void {
    const sizesAway = (sign: SignInfo): number => place.fromArray(sign.at).distanceTo(eye) / Math.max(...sign.size);
    const near = this.info.signs
      .filter((sign) => sizesAway(sign) < SHOWN.sizes)
      .sort((a, b) => sizesAway(a) - sizesAway(b));
    const shown = near.slice(0, SHOWN.count);
    for (const sign of this.boards.keys()) if (!shown.includes(sign)) this.free(sign);
    let videos = 0;
    for (const sign of shown) {
      const { picture, isPlaying = true, ...change } = changes?.of(sign) ?? {};
      const now = { ...sign, ...change, picture: picture ? this.info.client.pictures[picture] : sign.picture };
      if (now.text || now.picture) now.video = null;
      const { video } = this.show(sign, { ...now, text: t(now.text) });
      if (!video) continue;
      const loudness = videos === 0 ? Math.max(1 - sizesAway(sign) / HEARD_SIZES, 0) : 0;
      // A browser lets a video make a sound only once the player has pressed something.
      Object.assign(video, {
        volume: loudness * settings.ambienceVolume,
        muted: loudness === 0 || !navigator.userActivation?.hasBeenActive,
      });
      if (!isPlaying || videos++ >= MOST_VIDEOS) video.pause();
      else if (video.paused && video.src) video.play().catch(() => {});
    }
    this.backs.group.position.copy(eye);
    for (const { group, size, colour } of this.boards.values())
      this.backs.add(matrix.compose(group.position, group.quaternion, size), colour);
    this.backs.commit();
  }

  clear(): void {
    for (const sign of this.boards.keys()) this.free(sign);
  }

  private show(sign: SignInfo, now: SignInfo): Board {
    const [content, before] = [JSON.stringify(now), this.boards.get(sign)];
    if (before?.content === content) return before;
    this.free(sign);
    const face = new Mesh(
      new PlaneGeometry(...now.size),
      now.glows ? new MeshBasicMaterial({ toneMapped: false }) : new MeshLambertMaterial(),
    );
    face.translateZ(THICKNESS_METRES / 2 + 0.01).receiveShadow = true;
    const board: Board = {
      group: new Group().add(face),
      content,
      colour: new Color(now.background),
      size: new Vector3(...now.size, THICKNESS_METRES),
    };
    board.group.position.set(...now.at);
    board.group.rotation.set(...now.rotation, "YXZ");
    this.boards.set(sign, board);
    this.group.add(board.group);
    const use = (map: Texture): void => {
      face.material.map?.dispose();
      Object.assign(face.material, {
        map: Object.assign(map, { colorSpace: SRGBColorSpace, anisotropy: 8 }),
        needsUpdate: true,
      });
    };
    use(new CanvasTexture(paintSign(now, undefined)));
    const load = async (url: string): Promise<void> => {
      const picture = now.video ? undefined : await createImageBitmap(new Blob([await fetchBytes(url)]));
      if (this.boards.get(sign) !== board) return;
      if (picture) return use(new CanvasTexture(paintSign(now, picture)));
      const playing = { crossOrigin: "anonymous", src: locate(url), loop: true, muted: true, playsInline: true };
      const video = Object.assign(document.createElement("video"), playing);
      video.addEventListener("error", () => reportTrouble("This browser cannot play one of this world's videos."));
      board.video = video;
      use(new VideoTexture(video));
    };
    const url = now.video ?? now.picture;
    if (url) load(url).catch(console.error);
    return board;
  }

  private free(sign: SignInfo): void {
    const board = this.boards.get(sign);
    if (!board) return;
    // This ends its download too.
    board.video?.removeAttribute("src");
    board.video?.load();
    dispose(board.group.removeFromParent());
    this.boards.delete(sign);
  }
}
