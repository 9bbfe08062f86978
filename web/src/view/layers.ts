import {
  Color,
  Group,
  Mesh,
  type PerspectiveCamera,
  PlaneGeometry,
  RepeatWrapping,
  ShaderMaterial,
  Texture,
  Vector4,
} from "three";
import type { Downloads } from "../downloads";
import type { LayerInfo, SideInfo, SkyInfo } from "../scene";
import { FLOOR_SHARE } from "../side-camera";

const VERTEX_SHADER = `
uniform vec4 onScreen, inPicture; // the lower left and the upper right
uniform float depth;
varying vec2 spot;
void main() {
  spot = mix(inPicture.xy, inPicture.zw, uv);
  gl_Position = vec4(mix(onScreen.xy, onScreen.zw, uv), depth, 1.0);
}`;

const PICTURE_SHADER = `
uniform sampler2D picture;
varying vec2 spot;
void main() {
  gl_FragColor = texture2D(picture, spot);
}`;

const SKY_SHADER = `
uniform vec3 zenith, horizon;
varying vec2 spot;
void main() {
  gl_FragColor = vec4(mix(horizon, zenith, smoothstep(0.35, 1.25, spot.y)), 1.0);
  #include <colorspace_fragment>
}`;

/** With low quality, a picture of more than `SMALL_PIXELS` is shrunk to `LOW_QUALITY_SHARE` each way. */
const [SMALL_PIXELS, LOW_QUALITY_SHARE] = [1e6, 0.7];
const FAR = 0.99999;

interface Layer {
  info: LayerInfo;
  width: number;
  mesh: Mesh<PlaneGeometry, ShaderMaterial>;
}

/** A side view's sky and pictures. They are placed on the screen, behind everything else or in front of it. */
export class Layers {
  readonly behind = new Group();
  readonly inFront = new Group();
  private seconds = 0;

  private constructor(
    private readonly layers: Layer[],
    sky: SkyInfo,
  ) {
    this.behind.add(
      quad(SKY_SHADER, FAR, {
        zenith: { value: new Color(sky.colour) },
        horizon: { value: new Color(sky.horizonColour) },
      }),
    );
    for (const { info, mesh } of layers) (info.isInFront ? this.inFront : this.behind).add(mesh);
  }

  static async build(side: SideInfo, sky: SkyInfo, downloads: Downloads, isHigh: boolean): Promise<Layers> {
    const textures = new Map<string, Promise<Texture<ImageBitmap>>>();
    const build = async (info: LayerInfo): Promise<Layer> => {
      const key = `${info.repeats} ${info.url}`;
      const picture = await (textures.get(key) ??
        (textures.set(key, loadPicture(info, downloads, isHigh)).get(key) as Promise<Texture<ImageBitmap>>));
      const mesh = quad(PICTURE_SHADER, info.isInFront ? -1 : FAR, { picture: { value: picture } });
      Object.assign(mesh.material, { transparent: true, premultipliedAlpha: true });
      return { info, mesh, width: info.height * picture.userData.aspect };
    };
    return new Layers(await Promise.all(side.layers.map(build)), sky);
  }

  /** `restingHeight` is how many metres the game's camera sees from top to bottom, if this is another. */
  follow({ position, fov, aspect }: PerspectiveCamera, seconds: number, restingHeight?: number): void {
    this.seconds += seconds;
    const halfHeight = position.z * Math.tan((fov * Math.PI) / 360);
    const halfWidth = halfHeight * aspect;
    // While the camera is at rest over the floor, every layer is at the height that the map gives it.
    const restingY = (restingHeight ?? 2 * halfHeight) * (0.5 - FLOOR_SHARE);
    for (let index = 0; index < this.layers.length; index++) {
      const { info, width, mesh } = this.layers[index];
      const left = info.at[0] - width / 2 + ((info.drift * this.seconds) % width) - position.x * info.parallax;
      const bottom = info.at[1] - restingY - (position.y - restingY) * info.parallax;
      const from = info.repeats ? -halfWidth : left;
      const to = info.repeats ? halfWidth : left + width;
      const lowest = info.stretchesDown ? Math.min(-halfHeight, bottom) : bottom;
      const tiles = info.repeats ? Math.floor((from - left) / width) : 0;
      const { onScreen, inPicture } = mesh.material.uniforms;
      onScreen.value.set(from / halfWidth, lowest / halfHeight, to / halfWidth, (bottom + info.height) / halfHeight);
      inPicture.value.set(
        (from - left) / width - tiles,
        1 + (bottom - lowest) / info.height,
        (to - left) / width - tiles,
        0,
      );
      mesh.visible = to > -halfWidth && from < halfWidth;
    }
  }
}

function quad(fragmentShader: string, depth: number, own: ShaderMaterial["uniforms"]): Layer["mesh"] {
  const uniforms = {
    ...own,
    depth: { value: depth },
    onScreen: { value: new Vector4(-1, -1, 1, 1) },
    inPicture: { value: new Vector4(0, 0, 1, 1) },
  };
  const material = new ShaderMaterial({ uniforms, vertexShader: VERTEX_SHADER, fragmentShader, depthWrite: false });
  return Object.assign(new Mesh(new PlaneGeometry(), material), { frustumCulled: false });
}

/**
 * Loads a picture whose colours go to the screen unchanged. Its alpha is premultiplied, so that its edges have no dark fringe.
 */
async function loadPicture(
  { url, repeats }: LayerInfo,
  downloads: Downloads,
  isHigh: boolean,
): Promise<Texture<ImageBitmap>> {
  const whole = await createImageBitmap(new Blob([await downloads.get(url)]), { premultiplyAlpha: "premultiply" });
  const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) => Math.ceil(side * LOW_QUALITY_SHARE));
  const aspect = whole.width / whole.height;
  const isShrunk = !isHigh && whole.width * whole.height > SMALL_PIXELS;
  const bitmap = isShrunk
    ? await createImageBitmap(whole, {
        resizeWidth,
        resizeHeight,
        resizeQuality: "high",
        premultiplyAlpha: "premultiply",
      })
    : whole;
  if (isShrunk) whole.close();
  return Object.assign(
    new Texture(bitmap),
    { needsUpdate: true, flipY: false, userData: { aspect } },
    repeats ? { wrapS: RepeatWrapping } : {},
  );
}
