import {
  Box3,
  DirectionalLight,
  type Group,
  HemisphereLight,
  OrthographicCamera,
  Scene,
  SRGBColorSpace,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { dispose } from "./dispose";
import { withoutLamps } from "./lighting";

const PIXELS = 128;
const MARGIN = 1.06;
/** An item this many times longer than it is wide, such as a sword, is laid from corner to corner. */
const SLENDER = 2.1;

/** Draws a model from the front, a little above and to one side, and frees it. Returns the picture's address. */
export function paintIcon(renderer: WebGLRenderer, model: Group, isItem: boolean): string {
  const size = new Box3().setFromObject(model, true).getSize(new Vector3());
  const isFlat = size.z < size.x / 50;
  if (isItem && size.y > SLENDER * Math.max(size.x, size.z)) model.rotation.set(0, -0.4, -Math.PI / 4, "ZYX");
  else if (!isFlat) model.rotation.set(0.45, size.z > SLENDER * size.x ? -1.1 : -0.6, 0);
  const bounds = new Box3().setFromObject(model, true);
  model.position.sub(bounds.getCenter(new Vector3()));
  const reach = (Math.max(bounds.getSize(size).x, size.y, 1e-3) / 2) * MARGIN;
  const camera = new OrthographicCamera(-reach, reach, reach, -reach, -size.z - reach, size.z + reach);
  const sun = new DirectionalLight("white", 1.8);
  sun.position.set(-1, 2, 3);
  const scene = new Scene().add(model, sun, new HemisphereLight("white", "#8a7d68", 1.9));

  const target = new WebGLRenderTarget(PIXELS, PIXELS, { samples: 4, colorSpace: SRGBColorSpace });
  const [picture, alpha] = [new ImageData(PIXELS, PIXELS), renderer.getClearAlpha()];
  renderer.setRenderTarget(target);
  renderer.setClearAlpha(0);
  withoutLamps(() => renderer.render(scene, camera));
  renderer.readRenderTargetPixels(target, 0, 0, PIXELS, PIXELS, new Uint8Array(picture.data.buffer));
  renderer.setRenderTarget(null);
  renderer.setClearAlpha(alpha);
  target.dispose();
  dispose(scene);
  return addressOf(picture);
}

/** WebGL's rows run from the bottom up. */
function addressOf(picture: ImageData): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.putImageData(picture, 0, 0);
  context.globalCompositeOperation = "copy";
  context.scale(1, -1);
  context.drawImage(canvas, 0, -PIXELS);
  return canvas.toDataURL();
}
